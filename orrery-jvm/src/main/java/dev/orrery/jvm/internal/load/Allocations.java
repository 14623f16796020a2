package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;

import dev.orrery.jvm.internal.patch.Bytecode;
import java.util.ArrayDeque;
import java.util.Deque;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Reports the arrays, lambdas and objects of the JDK that a host's code makes, for their identity
 * hashes.
 */
final class Allocations {
  private Allocations() {}

  static void insert(String owner, MethodNode method) {
    Deque<AbstractInsnNode> unfinished = new ArrayDeque<>();
    int site = (owner + method.name + method.desc).hashCode();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      boolean reports =
          switch (instruction.getOpcode()) {
            case NEW -> {
              unfinished.push(instruction);
              yield false;
            }
            case INVOKESPECIAL -> finishesJdkObject((MethodInsnNode) instruction, unfinished);
            case NEWARRAY -> {
              method.instructions.insertBefore(instruction, sizeCheck((IntInsnNode) instruction));
              yield true;
            }
            case MULTIANEWARRAY -> true;
            case ANEWARRAY -> !isVariableArguments((TypeInsnNode) instruction);
            default ->
                instruction instanceof InvokeDynamicInsnNode dynamic
                    && dynamic.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
          };
      if (reports) {
        // A lambda that captures nothing is made once for all hosts.
        boolean unique =
            !(instruction instanceof InvokeDynamicInsnNode lambda && lambda.desc.startsWith("()"));
        method.instructions.insert(
            instruction,
            code(
                new InsnNode(DUP),
                new LdcInsnNode(site++),
                new InsnNode(unique ? ICONST_1 : ICONST_0),
                bridge("allocated", "(Ljava/lang/Object;IZ)V")));
      }
    }
  }

  /**
   * Whether a call is a constructor's that leaves such an object on the stack, as compilers have
   * it.
   */
  private static boolean finishesJdkObject(
      MethodInsnNode call, Deque<AbstractInsnNode> unfinished) {
    AbstractInsnNode made = call.name.equals("<init>") ? unfinished.poll() : null;
    return made instanceof TypeInsnNode type
        && type.desc.equals(call.owner)
        && made.getNext().getOpcode() == DUP
        && made.getNext().getNext().getOpcode() != ASTORE
        && Codebase.isOfJdk(call.owner)
        && !call.owner.equals("java/lang/StringBuilder");
  }

  /** The low two bits of the code for a type are the logarithm of its size, as the JVM has them. */
  private static InsnList sizeCheck(IntInsnNode array) {
    int bytes = 1 << (array.operand & 3);
    return code(new InsnNode(DUP), new IntInsnNode(BIPUSH, bytes), bridge("allocating", "(II)V"));
  }

  private static boolean isVariableArguments(TypeInsnNode array) {
    return array.desc.equals(Bytecode.OBJECT) && array.getNext().getOpcode() == DUP;
  }
}
