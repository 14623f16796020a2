package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;

import dev.orrery.jvm.internal.patch.Bytecode;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes each local variable keep its object alive for exactly its scope. The interpreter keeps it
 * longer and compiled code less long, so that what a collection clears would otherwise depend on
 * how warm the JVM is.
 */
final class LocalScopes {
  private final MethodNode method;

  /** The variables that hold a reference anywhere in the method. */
  private final BitSet everReferences = new BitSet();

  /** Those that hold one at the present instruction. */
  private BitSet references = new BitSet();

  /** Prepares to rewrite a method that was read with expanded frames. */
  LocalScopes(MethodNode method) {
    this.method = method;
    int local = has(method.access, ACC_STATIC) ? 0 : 1;
    references.set(0, local);
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      references.set(local, parameter.getSort() >= Type.ARRAY);
      local += parameter.getSize();
    }
    everReferences.or(references);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof VarInsnNode store && store.getOpcode() == ASTORE) {
        everReferences.set(store.var);
      }
    }
  }

  void insert() {
    AbstractInsnNode last = null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof FrameNode frame) {
        if (last != null && !leavesBlock(last)) {
          method.instructions.insert(last, use(references));
        }
        enter(frame);
      } else if (leavesBlock(instruction)) {
        method.instructions.insertBefore(instruction, use(references));
      } else if (instruction instanceof VarInsnNode store && store.getOpcode() >= ISTORE) {
        overwrite(store);
      }
      last = instruction.getOpcode() >= 0 ? instruction : last;
    }
  }

  private void overwrite(VarInsnNode store) {
    BitSet lost = new BitSet();
    lost.set(
        store.var,
        store.var + (store.getOpcode() == LSTORE || store.getOpcode() == DSTORE ? 2 : 1));
    lost.and(references);
    method.instructions.insertBefore(store, use(lost));
    references.andNot(lost);
    references.set(store.var, store.getOpcode() == ASTORE);
  }

  /** Clears the variables that have gone out of scope. */
  private void enter(FrameNode frame) {
    references = new BitSet();
    BitSet gone = (BitSet) everReferences.clone();
    int local = 0;
    for (Object type : frame.local) {
      int size = type.equals(Opcodes.LONG) || type.equals(Opcodes.DOUBLE) ? 2 : 1;
      references.set(local, type instanceof String);
      if (!type.equals(Opcodes.TOP)) {
        gone.clear(local, local + size);
      }
      local += size;
    }
    InsnList clearing = new InsnList();
    gone.stream()
        .forEach(
            variable ->
                clearing.add(code(new InsnNode(ACONST_NULL), new VarInsnNode(ASTORE, variable))));
    relabelIfNew(frame);
    method.instructions.insert(frame, clearing);
  }

  /**
   * Frames name an object that is not yet constructed by a label, which must stay at its
   * instruction.
   */
  private void relabelIfNew(FrameNode frame) {
    if (frame.getNext().getOpcode() != NEW) {
      return;
    }
    Set<AbstractInsnNode> labels = new HashSet<>();
    for (AbstractInsnNode node = frame;
        node != null && node.getOpcode() < 0;
        node = node.getPrevious()) {
      labels.add(node);
    }
    LabelNode moved = new LabelNode();
    method.instructions.insert(frame, moved);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof FrameNode other) {
        other.stack.replaceAll(
            type -> type instanceof LabelNode label && labels.contains(label) ? moved : type);
        other.local.replaceAll(
            type -> type instanceof LabelNode label && labels.contains(label) ? moved : type);
      }
    }
  }

  private static boolean leavesBlock(AbstractInsnNode instruction) {
    return instruction instanceof JumpInsnNode
        || instruction instanceof TableSwitchInsnNode
        || instruction instanceof LookupSwitchInsnNode
        || Bytecode.returns(instruction)
        || instruction.getOpcode() == ATHROW;
  }

  private static InsnList use(BitSet variables) {
    InsnList list = new InsnList();
    variables.stream()
        .forEach(variable -> list.add(code(new VarInsnNode(ALOAD, variable), new InsnNode(POP))));
    return list;
  }
}
