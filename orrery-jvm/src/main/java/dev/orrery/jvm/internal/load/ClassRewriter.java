package dev.orrery.jvm.internal.load;

import static dev.orrery.jvm.internal.patch.Bytecode.ADDED;
import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static dev.orrery.jvm.internal.patch.Bytecode.has;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;
import static org.objectweb.asm.Opcodes.V1_7;

import dev.orrery.jvm.internal.patch.Bytecode;
import dev.orrery.jvm.internal.patch.NativeAccesses;
import dev.orrery.jvm.internal.patch.Redirects;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites one class of a host: its monitors, statics, identity hash and calls to native code. */
final class ClassRewriter {

  /** How much is done to a class, beyond what it needs to run. */
  enum Detail {
    /** Also {@link LocalScopes}, which would slow a library down. */
    OWN_CODE,
    LIBRARY,
    /** Plain accesses are not watched, as in a class that would otherwise be too large. */
    LEAST,
    /** Only what orders threads is seen, as in a class of a {@link TestFramework}. */
    ORDER,
    /**
     * As little, and none of it counts when it is called through the JDK: see {@link Launchers}.
     */
    LAUNCHER;

    /** Making one mock would use up the accesses that can be watched, before the test has begun. */
    private static final String CLASS_GENERATOR = "net/bytebuddy/";

    /** The name {@code gc} in a class file's pool of constants. */
    private static final String CALLS_COLLECTOR = "\1\0\2gc";

    /**
     * A logger does a little more at a higher level even before it writes, which must not show in a
     * run.
     */
    private static final Pattern LOGGING =
        Pattern.compile("(org/slf4j|ch/qos/logback|org/apache/logging/log4j)/.*");

    /**
     * What a class in a folder, or one that calls the collector, keeps alive is what a test will
     * look at.
     */
    static Detail of(String name, byte[] bytes, boolean liesInFolder) {
      if (TestFramework.isMachinery(name) || name.startsWith(CLASS_GENERATOR)) {
        return ORDER;
      } else if (LOGGING.matcher(name).matches()) {
        return LEAST;
      }
      return liesInFolder || new String(bytes, ISO_8859_1).contains(CALLS_COLLECTOR)
          ? OWN_CODE
          : LIBRARY;
    }

    boolean watchesPlainAccesses() {
      return this == OWN_CODE || this == LIBRARY;
    }
  }

  private static final String HASH = ADDED + "hash";
  private static final Set<String> CATCH_OUT_OF_MEMORY =
      Set.of(
          "java/lang/Throwable",
          "java/lang/Error",
          "java/lang/VirtualMachineError",
          "java/lang/OutOfMemoryError");
  private static final int EXTRA_STACK = 6;

  /** Where the usual loggers go once they know that a message is to be written. */
  private static final Set<String> LOGGERS =
      Set.of(
          "org/slf4j/simple/SimpleLogger.handleNormalizedLoggingCall",
          "ch/qos/logback/classic/Logger.buildLoggingEventAndAppend",
          "org/apache/logging/log4j/spi/AbstractLogger.logMessageSafely");

  private final ClassIndex index;
  private final ClassNode type = new ClassNode();
  private final boolean movesStatics;
  private final boolean seesHostClasses;
  private final Redirects redirects;
  private final Detail detail;
  private final Coverage coverage = new Coverage();

  ClassRewriter(
      ClassIndex index,
      List<String> slots,
      byte[] bytes,
      boolean movesStatics,
      boolean seesHostClasses,
      Detail detail) {
    this.detail = detail;
    this.index = index;
    this.movesStatics = movesStatics;
    this.seesHostClasses = seesHostClasses;
    this.redirects = new Redirects(Redirects.PUBLIC_NATIVES, slots, this::declarer);
    ClassReader reader = new ClassReader(bytes);
    // The default serialVersionUID depends on what is changed here, so it is written down first.
    boolean pin =
        movesStatics
            && !has(reader.getAccess(), ACC_INTERFACE)
            && isSerializable(reader.getClassName());
    reader.accept(
        pin && !"java/lang/Record".equals(reader.getSuperName())
            ? new SerialVersionUIDAdder(type)
            : type,
        detail == Detail.OWN_CODE ? ClassReader.EXPAND_FRAMES : 0);
    coverage.mark(type, bytes);
    // Older class files cannot name a class as a constant.
    type.version = (type.version & 0xffff) < V1_5 ? V1_5 : type.version;
  }

  /** The class file of the rewritten class. */
  byte[] rewrite() {
    MethodReferences.expand(type);
    unregisterEvent();
    type.methods.forEach(this::rewrite);
    if (movesStatics && !outline().keepsInitializer()) {
      type.methods.removeIf(method -> method.name.equals(StaticHolders.INITIALIZER));
    }
    if (movesStatics && !has(type.access, ACC_INTERFACE) && index.outline(type.superName) == null) {
      addIdentityHash();
    }
    return write(type);
  }

  /** The class file of the holder of its statics. */
  byte[] holder(int number) {
    MethodNode adopted = null;
    if (!outline().keepsInitializer()) {
      adopted = type.methods.stream().filter(m -> m.name.equals("<clinit>")).findAny().orElse(null);
      if (adopted != null) {
        rewrite(adopted);
      }
    }
    return write(StaticHolders.generate(index, outline(), number, adopted));
  }

  /**
   * The JVM would have the first life that uses an event of Flight Recorder register it, and start
   * the recorder's own machinery inside the simulation.
   */
  private void unregisterEvent() {
    if ("jdk/jfr/Event".equals(type.superName)) {
      String registered = "Ljdk/jfr/Registered;";
      if (type.visibleAnnotations != null) {
        type.visibleAnnotations.removeIf(annotation -> annotation.desc.equals(registered));
      }
      type.visitAnnotation(registered, true).visit("value", false);
    }
  }

  private ClassOutline outline() {
    return requireNonNull(index.outline(type.name));
  }

  private void rewrite(MethodNode method) {
    if (has(method.access, ACC_NATIVE)) {
      replaceNative(method);
    } else if (type.name.equals(AssertionCatalog.SDK) && has(method.access, ACC_STATIC)) {
      forwardAssertion(method);
    } else if (method.instructions.size() > 0) {
      rewriteBody(method);
    }
    if (movesStatics && method.name.equals("<clinit>")) {
      method.name = StaticHolders.INITIALIZER;
      method.access =
          ACC_STATIC | ACC_SYNTHETIC | (has(type.access, ACC_INTERFACE) ? ACC_PUBLIC : 0);
    }
    coverage.complete(method);
    method.maxStack += EXTRA_STACK;
  }

  private void rewriteBody(MethodNode method) {
    if (detail == Detail.OWN_CODE && (type.version & 0xffff) >= V1_7) {
      new LocalScopes(method).insert();
    }
    if (detail.watchesPlainAccesses()) {
      Allocations.insert(type.name, method);
    }
    SwitchPoints points =
        new SwitchPoints(
            index, type, method, detail.watchesPlainAccesses(), field -> movedTo(field) != null);
    if (detail == Detail.ORDER || detail == Detail.LAUNCHER) {
      points.insertAtVolatiles();
    } else {
      points.insert();
    }
    NativeAccesses.insert(method);
    watchCatches(method);
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (!redirects.rewrite(type.name, method, instruction)) {
        rewrite(method, instruction);
      }
    }
    if (has(method.access, ACC_SYNCHRONIZED)) {
      method.access &= ~ACC_SYNCHRONIZED;
      InsnList enter = code(Bytecode.monitorOf(type, method));
      enter.add(points.beforeBody());
      enter.add(bridge("monitorEnter", "(Ljava/lang/Object;)V"));
      surround(method, enter, Bytecode::exitLastMonitor);
    }
    if (LOGGERS.contains(type.name + "." + method.name) || isEntryToLauncher(method)) {
      surround(method, logging(ICONST_1), () -> logging(ICONST_M1));
    }
    boolean firstUse =
        method.name.equals("<init>")
            || (has(method.access, ACC_STATIC) && !method.name.equals("<clinit>"));
    if (movesStatics && firstUse && index.needsInitializing(type.name)) {
      method.instructions.insert(code(StaticHolders.fetch(type.name), new InsnNode(POP)));
    }
  }

  /** A launched program knows its launcher only as loaders, streams and the like of the JDK. */
  private boolean isEntryToLauncher(MethodNode method) {
    return detail == Detail.LAUNCHER
        && !has(method.access, ACC_STATIC)
        && !method.name.equals("<init>")
        && extendsJdkType(type.name);
  }

  private boolean extendsJdkType(String name) {
    ClassOutline outline = index.outline(name);
    return outline == null
        ? !name.equals(Bytecode.OBJECT)
        : extendsJdkType(outline.parent())
            || outline.interfaces().stream().anyMatch(this::extendsJdkType);
  }

  /** No {@code catch} may hide that the heap ran out. */
  private static void watchCatches(MethodNode method) {
    method.tryCatchBlocks.stream()
        .filter(block -> block.type != null && CATCH_OUT_OF_MEMORY.contains(block.type))
        .map(block -> block.handler)
        .distinct()
        .forEach(
            handler -> {
              AbstractInsnNode first = handler;
              while (first.getOpcode() < 0) {
                first = first.getNext();
              }
              method.instructions.insertBefore(
                  first, code(new InsnNode(DUP), bridge("caught", "(Ljava/lang/Throwable;)V")));
            });
  }

  private void surround(MethodNode method, InsnList before, Supplier<InsnList> after) {
    FrameNode frame =
        new FrameNode(
            detail == Detail.OWN_CODE ? F_NEW : F_FULL,
            0,
            new Object[0],
            1,
            new Object[] {"java/lang/Throwable"});
    Bytecode.surround(method, before, after, (type.version & 0xffff) >= V1_6 ? frame : null);
  }

  private static InsnList logging(int change) {
    return code(new InsnNode(change), bridge("logging", "(I)V"));
  }

  private void rewrite(MethodNode method, AbstractInsnNode instruction) {
    switch (instruction.getOpcode()) {
      case MONITORENTER ->
          method.instructions.set(instruction, bridge("monitorEnter", "(Ljava/lang/Object;)V"));
      case MONITOREXIT -> {
        method.instructions.set(instruction, bridge("monitorExit", "(Ljava/lang/Object;)V"));
        Bytecode.dropSelfCoveringHandlers(method);
      }
      case GETSTATIC, PUTSTATIC -> moveAccess(method, (FieldInsnNode) instruction);
      case INVOKESPECIAL -> {
        MethodInsnNode call = (MethodInsnNode) instruction;
        if (call.name.equals("hashCode")
            && call.desc.equals("()I")
            && hashesByIdentity(call.owner)) {
          String name = ADDED + "identityHashCode";
          method.instructions.set(
              call,
              new MethodInsnNode(INVOKESTATIC, "java/lang/System", name, "(Ljava/lang/Object;)I"));
        }
      }
      case INVOKESTATIC -> {
        if (seesHostClasses && (movesStatics || !NativeCodecs.contain(type.name))) {
          NativeCodecs.rewriteCall(index, method.instructions, (MethodInsnNode) instruction);
        }
      }
      default -> LateLinks.rewrite(method.instructions, instruction);
    }
  }

  private void moveAccess(MethodNode method, FieldInsnNode field) {
    ClassOutline declarer = movedTo(field);
    if (declarer != null) {
      method.instructions.insertBefore(field, StaticHolders.access(declarer.name(), field));
      method.instructions.remove(field);
    } else if (movesStatics && isUnknown(field.owner)) {
      method.instructions.insertBefore(field, LateLinks.staticAccess(field));
      method.instructions.remove(field);
    }
  }

  private boolean isUnknown(String name) {
    return !Codebase.isOfJdk(name) && !Codebase.isShared(name) && index.outline(name) == null;
  }

  /** The class whose holder has a static field, or null if that stays where it is. */
  private @Nullable ClassOutline movedTo(FieldInsnNode field) {
    if (!seesHostClasses || (!movesStatics && field.owner.equals(type.name))) {
      return null;
    }
    ClassOutline declarer = index.fieldDeclarer(field.owner, field.name + field.desc);
    return declarer != null && declarer.moves(field.name) ? declarer : null;
  }

  /** Most native libraries cannot be loaded, so their methods fail as on a machine without them. */
  private void replaceNative(MethodNode method) {
    if (NativeCodecs.isPure(type.name, method.name)) {
      return;
    }
    String error = "java/lang/UnsatisfiedLinkError";
    method.access &= ~(ACC_NATIVE | ACC_SYNCHRONIZED);
    method.maxLocals = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    if (NativeCodecs.startsThreads(type.name, method.name)) {
      method.instructions = code(new InsnNode(ICONST_0), new InsnNode(IRETURN));
      return;
    }
    method.visitTypeInsn(NEW, error);
    method.visitInsn(DUP);
    method.visitLdcInsn(
        "a host cannot call the native method "
            + type.name.replace('/', '.')
            + "."
            + method.name
            + NativeCodecs.ADVICE);
    method.visitMethodInsn(INVOKESPECIAL, error, "<init>", "(Ljava/lang/String;)V", false);
    method.visitInsn(ATHROW);
  }

  private static void forwardAssertion(MethodNode method) {
    boolean asserts = has(method.access, ACC_PUBLIC) && method.desc.endsWith("V");
    if (asserts || method.name.equals("<clinit>")) {
      method.instructions.clear();
      method.tryCatchBlocks.clear();
      method.localVariables = null;
      GeneratorAdapter body = new GeneratorAdapter(method, method.access, method.name, method.desc);
      if (asserts) {
        body.push(method.name);
        body.loadArgArray();
        method.instructions.add(bridge("assertion", "(Ljava/lang/String;[Ljava/lang/Object;)V"));
      }
      body.returnValue();
      method.maxStack += EXTRA_STACK;
    }
  }

  /** Gives the class, and so its subclasses, an identity hash that the seed decides. */
  private void addIdentityHash() {
    type.visitField(ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, HASH, "I", null, null);
    if (outline().methods().contains("hashCode()I") || !hashesByIdentity(type.superName)) {
      return;
    }
    MethodNode method = new MethodNode(ACC_PUBLIC | ACC_SYNTHETIC, "hashCode", "()I", null, null);
    method.instructions =
        code(
            new VarInsnNode(ALOAD, 0),
            new InsnNode(DUP),
            new InsnNode(DUP),
            new FieldInsnNode(GETFIELD, type.name, HASH, "I"),
            bridge("identityHash", "(Ljava/lang/Object;I)I"),
            new InsnNode(DUP_X1),
            new FieldInsnNode(PUTFIELD, type.name, HASH, "I"),
            new InsnNode(IRETURN));
    method.maxStack = 3;
    method.maxLocals = 1;
    type.methods.add(method);
  }

  private boolean hashesByIdentity(String name) {
    Class<?> jdk = jdkClass(name);
    try {
      return jdk != null && jdk.getMethod("hashCode").getDeclaringClass() == Object.class;
    } catch (NoSuchMethodException e) {
      return false;
    }
  }

  private boolean isSerializable(String name) {
    ClassOutline outline = index.outline(name);
    if (outline == null) {
      Class<?> jdk = jdkClass(name);
      return jdk != null && Serializable.class.isAssignableFrom(jdk);
    }
    return isSerializable(outline.parent())
        || outline.interfaces().stream().anyMatch(this::isSerializable);
  }

  private String declarer(String owner, String method) {
    String found =
        index.methodDeclarer(
            owner.equals(type.name) && !movesStatics ? type.superName : owner, method);
    Class<?> jdk = jdkClass(found);
    return jdk != null && Thread.class.isAssignableFrom(jdk) ? "java/lang/Thread" : found;
  }

  private static @Nullable Class<?> jdkClass(String name) {
    try {
      return Codebase.isOfJdk(name)
          ? Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader())
          : null;
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  private static byte[] write(ClassNode node) {
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return writer.toByteArray();
  }
}
