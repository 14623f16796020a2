package dev.orrery.jvm.internal.patch;

import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.SASTORE;

import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The JDK's classes that are not thread-safe, and the switch points inside them. Those are live
 * only for an object that a host's code has just called. The JDK's own use of such classes depends
 * on what its caches hold, which a schedule must not.
 */
public final class UnsynchronizedClasses {
  private static final Pattern NAMES =
      Pattern.compile(
          "java/util/(ArrayList|ArrayDeque|LinkedList|PriorityQueue|BitSet|StringJoiner|(Linked|Weak|Identity)?HashMap"
              + "|(Tree|Enum)Map|(Linked)?HashSet|TreeSet|(Regular|Jumbo)EnumSet|(Gregorian)?Calendar|regex/Matcher)"
              + "|java/lang/(Abstract)?StringBuilder"
              + "|java/nio/((Heap|Direct|Mapped)?(Byte|Char|Short|Int|Long|Float|Double))?Buffer"
              + "|java/text/(SimpleDateFormat|DecimalFormat|DigitList)");

  private UnsynchronizedClasses() {}

  /** Whether a class, by its internal name, is one of them. */
  public static boolean contains(String name) {
    return NAMES.matcher(name).matches();
  }

  /**
   * Puts a point before each write in an instance method, and says whether there was any. A reader
   * then meets every half-done change. A format keeps its state in other objects, so its points
   * come wherever it reads a field.
   */
  static boolean insertPoints(ClassNode type, MethodNode method) {
    if (has(method.access, ACC_STATIC) || method.name.equals("<init>")) {
      return false;
    }
    int size = method.instructions.size();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      int opcode = instruction.getOpcode();
      if (opcode == PUTFIELD
          || (opcode >= IASTORE && opcode <= SASTORE)
          || (opcode == GETFIELD && type.name.endsWith("Format"))) {
        method.instructions.insertBefore(
            instruction,
            code(new VarInsnNode(ALOAD, 0), bridge("accessInside", "(Ljava/lang/Object;)V")));
      }
    }
    return method.instructions.size() > size;
  }
}
