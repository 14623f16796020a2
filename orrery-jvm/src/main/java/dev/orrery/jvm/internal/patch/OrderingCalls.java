package dev.orrery.jvm.internal.patch;

import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_M1;

import dev.orrery.jvm.internal.boot.Bridge;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes the JDK report what orders memory between threads: its volatile fields, and its atomic
 * operations and fences. All the edges of {@code java.util.concurrent}, of {@code VarHandle} and of
 * what is built on them follow from these.
 *
 * <p>The JDK's caches are left out. They fill as a JVM ages, so their edges would make a run depend
 * on the runs before it, and no program can count on them.
 */
final class OrderingCalls {
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  /** The classes through which a program can hand an object from one thread to another. */
  private static final Pattern ORDERING =
      Pattern.compile(
          "java/util/(concurrent/|stream/|Timer|Vector|Stack|Hashtable|Properties|Collections|Observable).*"
              + "|java/io/(?!ObjectStreamClass|ClassCache|File).*"
              + "|java/lang/(Thread|StringBuffer|invoke/VarHandle\\w+s\\$).*"
              + "|java/(nio/channels/|beans/ChangeListenerMap|net/(Server|Datagram)?Socket).*"
              + "|sun/(nio/ch/|net/httpserver/|misc/Unsafe).*"
              + "|jdk/internal/(net/http/|misc/ScopedMemoryAccess).*");

  private static final Pattern MAP =
      Pattern.compile("java/util/(Map|Set|concurrent/Concurrent(Hash)?Map(\\$KeySetView)?)");

  private final ClassNode type;
  private final Set<String> volatiles;
  private final boolean orders;
  private final boolean hasCaches;

  /**
   * Prepares to rewrite a class.
   *
   * @param volatiles the JDK's volatile instance fields, as {@code owner.name}, under each class
   *     that has or inherits one
   */
  OrderingCalls(ClassNode type, Set<String> volatiles) {
    this.type = type;
    this.volatiles = volatiles;
    this.orders = ORDERING.matcher(type.name).matches();
    this.hasCaches = !orders && type.methods.stream().anyMatch(OrderingCalls::usesConcurrentMap);
  }

  /** Whether a program can count on the order that the monitors of this class make. */
  boolean orders() {
    return orders;
  }

  /** Rewrites a method, and says whether it had to. */
  boolean insert(MethodNode method) {
    if (!orders && !hasCaches) {
      return false;
    }
    int size = method.instructions.size();
    MethodInsnNode superCall = Bytecode.superCall(method);
    boolean initialised = superCall == null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      initialised |= instruction.equals(superCall);
      if (instruction instanceof MethodInsnNode call && hasCaches) {
        markCache(method, call);
      } else if (instruction instanceof MethodInsnNode call) {
        method.instructions.insertBefore(call, beforeCall(call, method.maxLocals));
      } else if (instruction instanceof FieldInsnNode field && orders && initialised) {
        method.instructions.insertBefore(field, beforeAccess(field));
      }
    }
    return method.instructions.size() > size;
  }

  private static boolean usesConcurrentMap(MethodNode method) {
    return Stream.of(method.instructions.toArray())
        .anyMatch(
            i ->
                i instanceof MethodInsnNode call
                    && call.owner.startsWith("java/util/concurrent/Concurrent"));
  }

  private static void markCache(MethodNode method, MethodInsnNode call) {
    if (MAP.matcher(call.owner).matches() && !call.name.equals("<init>")) {
      method.instructions.insertBefore(
          call, code(new InsnNode(ICONST_1), bridge("inCache", "(I)V")));
      method.instructions.insert(call, code(new InsnNode(ICONST_M1), bridge("inCache", "(I)V")));
    }
  }

  private InsnList beforeAccess(FieldInsnNode field) {
    if (!volatiles.contains(field.owner + "." + field.name)) {
      return code();
    }
    boolean reads = field.getOpcode() == GETFIELD;
    InsnList list =
        Bytecode.copyFromBeneath(reads ? List.of() : List.of(Type.getType(field.desc)), 0);
    list.add(new LdcInsnNode(Bridge.SOME_FIELD));
    list.add(synchronize(reads ? Bridge.ACQUIRE : Bridge.RELEASE));
    return list;
  }

  private InsnList beforeCall(MethodInsnNode call, int freeLocal) {
    if (Bytecode.isFence(call)) {
      // Those of other classes only make their own objects safe to publish.
      return type.name.startsWith("java/util/concurrent/") ? Bytecode.fence(call) : code();
    }
    int order = orderOf(call.name);
    if (!call.owner.equals(UNSAFE) || order == 0 || !call.desc.startsWith("(Ljava/lang/Object;J")) {
      return code();
    }
    List<Type> arguments = List.of(Type.getArgumentTypes(call.desc));
    InsnList list = Bytecode.store(arguments, freeLocal);
    list.add(
        code(new VarInsnNode(ALOAD, freeLocal), new VarInsnNode(Opcodes.LLOAD, freeLocal + 1)));
    list.add(synchronize(order));
    list.add(Bytecode.reload(arguments, freeLocal));
    return list;
  }

  /** An opaque access orders nothing by itself, but is used with fences that would. */
  private static int orderOf(String method) {
    if (method.matches("(compareAnd|weakCompareAnd|getAnd).*")) {
      return Bridge.ACQUIRE | Bridge.RELEASE;
    } else if (!method.matches(".*(Volatile|Acquire|Release|Opaque)")) {
      return 0;
    }
    return method.startsWith("get") ? Bridge.ACQUIRE : Bridge.RELEASE;
  }

  private static InsnList synchronize(int order) {
    return code(new IntInsnNode(BIPUSH, order), bridge("synchronize", "(Ljava/lang/Object;JI)V"));
  }
}
