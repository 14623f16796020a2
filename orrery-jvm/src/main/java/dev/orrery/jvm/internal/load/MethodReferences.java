package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;

import dev.orrery.jvm.internal.patch.Bytecode;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives a reference such as {@code list::add} a method of its own in the class. The JDK generates
 * the class that would make the call, and that has no switch points.
 */
public final class MethodReferences {
  /** Starts the name of each such method. */
  public static final String PREFIX = Bytecode.ADDED + "lambda$";

  private MethodReferences() {}

  static void expand(ClassNode type) {
    for (MethodNode method : List.copyOf(type.methods)) {
      int line = 0;
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof LineNumberNode number) {
          line = number.line;
        } else if (instruction instanceof InvokeDynamicInsnNode dynamic
            && dynamic.bsm.getName().equals("metafactory")
            && dynamic.bsmArgs[1] instanceof Handle target
            && (target.getTag() == H_INVOKEVIRTUAL || target.getTag() == H_INVOKEINTERFACE)) {
          int opcode = target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
          MethodInsnNode call =
              new MethodInsnNode(opcode, target.getOwner(), target.getName(), target.getDesc());
          if (JdkCalls.weight(call) > 0) {
            dynamic.bsmArgs[1] = addCaller(type, dynamic, call, line);
          }
        }
      }
    }
  }

  private static Handle addCaller(
      ClassNode type, InvokeDynamicInsnNode dynamic, MethodInsnNode call, int line) {
    // A static method's captured argument must have exactly its parameter's type.
    Type[] captured = Type.getArgumentTypes(dynamic.desc);
    Type receiver = captured.length == 1 ? captured[0] : Type.getObjectType(call.owner);
    String descriptor = "(" + receiver.getDescriptor() + call.desc.substring(1);
    String name = PREFIX + call.name + "$" + type.methods.size();
    MethodNode caller =
        new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, descriptor, null, null);
    LabelNode start = new LabelNode();
    caller.instructions = code(start, new LineNumberNode(line, start));
    caller.instructions.add(Bytecode.load(List.of(Type.getArgumentTypes(descriptor))));
    caller.instructions.add(
        code(call, new InsnNode(Type.getReturnType(descriptor).getOpcode(IRETURN))));
    caller.maxLocals = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
    caller.maxStack = caller.maxLocals + 1;
    type.methods.add(caller);
    return new Handle(H_INVOKESTATIC, type.name, name, descriptor, has(type.access, ACC_INTERFACE));
  }
}
