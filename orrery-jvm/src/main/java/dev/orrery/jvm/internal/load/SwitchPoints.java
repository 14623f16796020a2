package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.MONITORENTER;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Marks the places in a host's code where its thread may be switched out. There are none inside the
 * JDK, whose calls take effect at once unless they block: its caches fill as a JVM ages, and would
 * otherwise make the first run's schedule differ from the thousandth's.
 *
 * <p>A place's weight is how likely a switch is there, and how much of a time slice it uses up.
 */
final class SwitchPoints {
  static final int SYNCHRONIZING = 8;

  private static final int PLAIN = 1;
  private static final int RACY = 4;
  private static final int SPINNING = 120;

  private static final Pattern COLLECTION =
      Pattern.compile("java/util/(\\w*(Map|Queue|Deque|List|Set)|Collection|Vector|Hashtable)");
  private static final Pattern CHANGE =
      Pattern.compile("(put|add|remove|poll|offer|clear|set|compute|merge|replace).*");
  private static final Pattern LOOK =
      Pattern.compile("(get|contains|isEmpty|size|peek|element|first|last).*");
  private static final Set<String> THREAD_CALLS =
      Set.of("interrupt", "isAlive", "isInterrupted", "getState");

  private SwitchPoints() {}

  static void insert(Codebase codebase, MethodNode method) {
    Set<LabelNode> passed = new HashSet<>();
    Set<String> read = new HashSet<>();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int weight =
          switch (instruction) {
            case LabelNode label -> {
              passed.add(label);
              yield 0;
            }
            case JumpInsnNode jump -> passed.contains(jump.label) ? PLAIN : 0;
            case FieldInsnNode field -> weight(codebase, field, read);
            case MethodInsnNode call -> weight(call);
            default -> instruction.getOpcode() == MONITORENTER ? SYNCHRONIZING : 0;
          };
      if (weight > 0) {
        method.instructions.insertBefore(instruction, point(weight));
      }
      if (instruction instanceof MethodInsnNode call
          && call.name.equals("start")
          && call.desc.equals("()V")) {
        method.instructions.insert(instruction, point(SYNCHRONIZING));
      }
    }
  }

  static InsnList point(int weight) {
    return code(new IntInsnNode(BIPUSH, weight), bridge("point", "(I)V"));
  }

  /** Any use of a volatile field, and a write to a plain one that the method has read before. */
  private static int weight(Codebase codebase, FieldInsnNode field, Set<String> read) {
    ClassOutline declarer = codebase.fieldDeclarer(field.owner, field.name + field.desc);
    if (declarer != null
        && has(declarer.fields().getOrDefault(field.name + field.desc, 0), ACC_VOLATILE)) {
      return SYNCHRONIZING;
    }
    if (field.getOpcode() == GETFIELD || field.getOpcode() == GETSTATIC) {
      read.add(field.name);
      return 0;
    }
    return read.contains(field.name) ? RACY : 0;
  }

  private static int weight(MethodInsnNode call) {
    String owner = call.owner;
    if (call.name.equals("<init>")) {
      return 0;
    } else if (owner.equals("java/lang/Thread")) {
      return call.name.equals("onSpinWait")
          ? SPINNING
          : THREAD_CALLS.contains(call.name) ? SYNCHRONIZING : 0;
    } else if (owner.startsWith("java/util/concurrent/")) {
      return owner.endsWith("/TimeUnit") || owner.endsWith("/ThreadLocalRandom")
          ? 0
          : SYNCHRONIZING;
    } else if (owner.equals("java/lang/invoke/VarHandle") || owner.equals("sun/misc/Unsafe")) {
      return call.name.matches(
              ".*(Volatile|Acquire|Release|Ordered|compareAnd|CompareAnd|getAnd).*")
          ? SYNCHRONIZING
          : 0;
    } else if (owner.startsWith("java/nio/channels/") || owner.startsWith("java/net/")) {
      return PLAIN;
    } else if (call.name.equals("notify")
        || call.name.equals("notifyAll")
        || call.name.equals("compareAndSet")) {
      return SYNCHRONIZING;
    }
    return COLLECTION.matcher(owner).matches() ? weightOnCollection(call) : 0;
  }

  /** Behind a collection's interface there may be a concurrent one. */
  private static int weightOnCollection(MethodInsnNode call) {
    if (CHANGE.matcher(call.name).matches()) {
      return RACY;
    }
    return call.itf && LOOK.matcher(call.name).matches() ? PLAIN : 0;
  }
}
