package dev.orrery.jvm.internal.patch;

import static dev.orrery.jvm.internal.patch.Bytecode.ADDED;
import static dev.orrery.jvm.internal.patch.Bytecode.BOOT;
import static dev.orrery.jvm.internal.patch.Bytecode.SIMULATED_THREAD;
import static dev.orrery.jvm.internal.patch.Bytecode.bridge;
import static dev.orrery.jvm.internal.patch.Bytecode.code;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.LCONST_1;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The few changes to the JDK that hold outside the simulation too. */
final class Additions {
  private static final String THREAD = "java/lang/Thread";
  private static final String SIMULATED_TYPE = "L" + SIMULATED_THREAD + ";";
  private static final String NAME_HASH = "(Ljava/lang/String;)I";

  private Additions() {}

  /** Changes a class if it is one of the few, and says whether it was. */
  static boolean apply(ClassNode type) {
    switch (type.name) {
      case THREAD -> {
        for (String name : List.of("running", "carried", "simulated")) {
          type.visitField(ACC_PUBLIC | ACC_SYNTHETIC, ADDED + name, SIMULATED_TYPE, null, null);
        }
      }
      case BOOT + "ThreadFields" -> type.methods.forEach(Additions::writeAccessor);
      case "java/lang/Class" -> {
        hashClassByName(type);
        NamingPatches.addRename(type);
      }
      case "java/lang/System$1" -> NamingPatches.renameHidden(type);
      case "java/lang/reflect/Proxy$ProxyBuilder" -> NamingPatches.numberProxies(type);
      case "java/lang/ClassLoader" -> divertLoading(type);
      case "java/lang/Enum" -> hashEnumByName(type);
      case "java/lang/System" -> exportBootPackage(method(type, "initPhase3"));
      case "java/util/ImmutableCollections" -> fixSalt(method(type, "<clinit>"));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void writeAccessor(MethodNode method) {
    if (method.name.equals("<init>")) {
      return;
    }
    boolean sets = method.desc.endsWith("V");
    method.localVariables = null;
    method.instructions = Bytecode.load(List.of(Type.getArgumentTypes(method.desc)));
    method.visitFieldInsn(sets ? PUTFIELD : GETFIELD, THREAD, ADDED + method.name, SIMULATED_TYPE);
    method.visitInsn(sets ? RETURN : ARETURN);
    method.visitAnnotation("Ljdk/internal/vm/annotation/ForceInline;", true);
  }

  /** The JVM gives every object the same identity hash, which would crowd maps keyed by class. */
  private static void hashClassByName(ClassNode type) {
    String field = ADDED + "hash";
    type.visitField(ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, field, "I", null, null);
    MethodNode method = (MethodNode) type.visitMethod(ACC_PUBLIC, "hashCode", "()I", null, null);
    LabelNode known = new LabelNode();
    method.instructions =
        code(
            new VarInsnNode(ALOAD, 0),
            new FieldInsnNode(GETFIELD, type.name, field, "I"),
            new JumpInsnNode(IFNE, known),
            new VarInsnNode(ALOAD, 0),
            new InsnNode(DUP),
            new MethodInsnNode(INVOKEVIRTUAL, type.name, "getName", "()Ljava/lang/String;"),
            bridge("nameHash", NAME_HASH),
            new FieldInsnNode(PUTFIELD, type.name, field, "I"),
            known,
            Bytecode.frame(List.of(Type.getObjectType(type.name))),
            new VarInsnNode(ALOAD, 0),
            new FieldInsnNode(GETFIELD, type.name, field, "I"),
            new InsnNode(IRETURN));
  }

  /** Lets a loader that a host has made be given a function that answers the JVM's requests. */
  private static void divertLoading(ClassNode type) {
    String function = "java/util/function/Function";
    Supplier<FieldInsnNode> field =
        () -> new FieldInsnNode(GETFIELD, type.name, ADDED + "loads", "L" + function + ";");
    type.visitField(ACC_PRIVATE | ACC_SYNTHETIC, field.get().name, field.get().desc, null, null);
    MethodNode method =
        type.methods.stream()
            .filter(m -> Bytecode.names(type.name + ".loadClass(Ljava/lang/String;)", type.name, m))
            .findAny()
            .orElseThrow();
    LabelNode usual = new LabelNode();
    method.instructions.insert(
        code(
            new VarInsnNode(ALOAD, 0),
            field.get(),
            new JumpInsnNode(IFNULL, usual),
            new VarInsnNode(ALOAD, 0),
            field.get(),
            new VarInsnNode(ALOAD, 1),
            new MethodInsnNode(
                INVOKEINTERFACE, function, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;"),
            new TypeInsnNode(CHECKCAST, "java/lang/Class"),
            new InsnNode(ARETURN),
            usual,
            Bytecode.frame(Bytecode.operands(type.name, method))));
  }

  private static void hashEnumByName(ClassNode type) {
    MethodNode method = method(type, "hashCode");
    MethodInsnNode call = call(method, "identityHashCode");
    method.instructions.insertBefore(
        call, new FieldInsnNode(GETFIELD, type.name, "name", "Ljava/lang/String;"));
    method.instructions.set(call, bridge("nameHash", NAME_HASH));
  }

  /** Lets every module call the bridge, before any but {@code java.base} has run. */
  private static void exportBootPackage(MethodNode method) {
    method.instructions.insert(
        code(
            new LdcInsnNode(Bytecode.OBJECT_TYPE),
            new MethodInsnNode(
                INVOKEVIRTUAL, "java/lang/Class", "getModule", "()Ljava/lang/Module;"),
            new LdcInsnNode("dev.orrery.jvm.internal.boot"),
            new MethodInsnNode(
                INVOKEVIRTUAL, "java/lang/Module", "implAddExports", "(Ljava/lang/String;)V")));
  }

  /** The order of {@code Set.of} is drawn from the clock when the JVM boots. */
  private static void fixSalt(MethodNode method) {
    method.instructions.set(call(method, "nanoTime"), new InsnNode(LCONST_1));
  }

  private static MethodNode method(ClassNode type, String name) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("this JDK has no " + type.name + "." + name));
  }

  private static MethodInsnNode call(MethodNode method, String name) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call && call.name.endsWith(name)) {
        return call;
      }
    }
    throw new IllegalStateException("this JDK's " + method.name + " does not call " + name);
  }
}
