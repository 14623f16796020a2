package dev.orrery.jvm.internal.load;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.patch.UnsynchronizedClasses;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Tells the calls to the JDK before which a thread may be switched out, and how they count. */
final class JdkCalls {
  private static final Pattern COLLECTION =
      Pattern.compile(
          "java/util/(\\w*(Map|Queue|Deque|List|Set|Collection|Iterator)"
              + "|Vector|Stack|Hashtable|Properties)|java/lang/(Iterable|StringBuffer)");
  private static final Pattern FORMAT = Pattern.compile("java/text/(Date|Number)?Format");
  private static final Pattern INPUT_OUTPUT =
      Pattern.compile("java/(io/.*|net/.*Socket.*|nio/channels/.*|nio/file/Files)");
  private static final Pattern UPDATE =
      Pattern.compile(
          "(put|add|remove|poll|offer|push|pop|clear|set|compute|merge|replace|retain"
              + "|sort|append|insert|delete|reverse|flip|rewind|compact|reset|parse|find|matches|roll).*");
  private static final Pattern ATOMIC =
      Pattern.compile(".*(Volatile|Acquire|Release|Opaque|Ordered|compareAnd|CompareAnd|getAnd).*");
  private static final Set<String> THREAD_CALLS =
      Set.of("interrupt", "interrupted", "isAlive", "isInterrupted", "getState", "join");

  private JdkCalls() {}

  /** The weight of the switch point before a call, or 0 if there is none. */
  static int weight(MethodInsnNode call) {
    String owner = call.owner;
    if (call.name.equals("<init>")) {
      return 0;
    } else if (owner.equals("java/lang/Thread")) {
      return THREAD_CALLS.contains(call.name) ? Bridge.SYNCHRONIZING : 0;
    } else if (owner.startsWith("java/util/concurrent/")) {
      return owner.endsWith("/TimeUnit") || owner.endsWith("/ThreadLocalRandom")
          ? 0
          : Bridge.SYNCHRONIZING;
    } else if (owner.equals("java/lang/invoke/VarHandle") || owner.equals("sun/misc/Unsafe")) {
      return ATOMIC.matcher(call.name).matches() ? Bridge.SYNCHRONIZING : 0;
    } else if (Set.of("notify", "notifyAll", "compareAndSet").contains(call.name)) {
      return Bridge.SYNCHRONIZING;
    } else if (!owner.startsWith("java/") || call.name.equals("hasNext")) {
      return 0;
    } else if (INPUT_OUTPUT.matcher(owner).matches() || owner.startsWith("java/lang/ref/")) {
      return SwitchPoints.PLAIN;
    } else if (call.getOpcode() == INVOKESTATIC) {
      return 0;
    } else if (COLLECTION.matcher(owner).matches()) {
      // Behind a collection's interface there may be a concurrent one.
      return updates(call) ? SwitchPoints.RACY : SwitchPoints.PLAIN;
    }
    return UnsynchronizedClasses.contains(owner) || FORMAT.matcher(owner).matches()
        ? SwitchPoints.PLAIN
        : 0;
  }

  /** Whether a call may change its receiver. A buffer's position moves unless an index is given. */
  static boolean updates(MethodInsnNode call) {
    if (call.owner.startsWith("java/nio/") && call.owner.endsWith("Buffer")) {
      boolean takesIndex =
          call.desc.startsWith("(I")
              && Type.getArgumentCount(call.desc) > (call.name.startsWith("put") ? 1 : 0);
      if (call.name.startsWith("get") || call.name.startsWith("put")) {
        return !takesIndex;
      } else if (call.name.equals("position") || call.name.equals("limit")) {
        return takesIndex;
      }
    }
    return UPDATE.matcher(call.name).matches();
  }

  static boolean isSpinHint(MethodInsnNode call) {
    return call.owner.equals("java/lang/Thread") && call.name.equals("onSpinWait");
  }

  static boolean readsClock(MethodInsnNode call) {
    return (call.owner.equals("java/lang/System")
            && (call.name.equals("nanoTime") || call.name.equals("currentTimeMillis")))
        || (call.owner.startsWith("java/time/")
            && Set.of("now", "instant", "millis").contains(call.name));
  }
}
