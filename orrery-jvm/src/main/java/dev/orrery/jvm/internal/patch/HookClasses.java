package dev.orrery.jvm.internal.patch;

import static dev.orrery.jvm.internal.patch.Bytecode.BOOT;
import static dev.orrery.jvm.internal.patch.Bytecode.BRIDGE;
import static dev.orrery.jvm.internal.patch.Bytecode.OBJECT;
import static dev.orrery.jvm.internal.patch.Bytecode.SIMULATED_THREAD;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V21;

import dev.orrery.jvm.internal.patch.HookTable.Binding;
import dev.orrery.jvm.internal.patch.HookTable.Routine;
import java.lang.invoke.MethodHandles;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/**
 * Generates the two classes through which the JDK, which cannot see the class path, reaches the
 * hooks: an abstract one in {@code java.base} with a method for each, and its implementation.
 */
public final class HookClasses {
  static final String HOOKS = BOOT + "Hooks";

  private static final String DISPATCHER = "dev/orrery/jvm/internal/patch/Dispatcher";
  private static final String GET_SIMULATED = "()L" + SIMULATED_THREAD + ";";

  private HookClasses() {}

  /** Connects the patched JDK of this JVM to the hooks. */
  public static void install(HookTable table) {
    try {
      Class<?> dispatcher = MethodHandles.lookup().defineClass(dispatcher(table));
      dispatcher.getField("instance").set(null, dispatcher.getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot install the hooks", e);
    }
  }

  /** The abstract class, with a static entry for each routine. */
  static byte[] base(HookTable table) {
    ClassWriter out = start(HOOKS, OBJECT, ACC_ABSTRACT);
    out.visitField(ACC_PUBLIC | ACC_STATIC, "instance", "L" + HOOKS + ";", null, null)
        .visitAnnotation("Ljdk/internal/vm/annotation/Stable;", true);
    Set<Routine> observers =
        table.bindings().stream()
            .filter(binding -> binding.kind() != Hook.Kind.INSTEAD)
            .map(Binding::hook)
            .collect(Collectors.toSet());
    for (Routine routine : table.routines()) {
      out.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, routine.alias(), virtual(routine), null, null);
      entry(out, routine, observers.contains(routine));
    }
    return out.toByteArray();
  }

  /** An observer's entry is called outside the simulation too, and must then change nothing. */
  private static void entry(ClassWriter out, Routine routine, boolean observer) {
    GeneratorAdapter code = method(out, ACC_STATIC, routine.alias(), routine.erased());
    // Or the compiler would copy the simulated kernel into the JDK's methods, and those into a
    // host's.
    code.visitAnnotation("Ljdk/internal/vm/annotation/DontInline;", true);
    int simulated = code.newLocal(Type.getObjectType(SIMULATED_THREAD));
    String fetch = routine.inside() ? "simulated" : "leave";
    code.visitMethodInsn(INVOKESTATIC, BRIDGE, fetch, GET_SIMULATED, false);
    code.storeLocal(simulated);
    if (observer) {
      Label inside = code.newLabel();
      code.loadLocal(simulated);
      code.ifNonNull(inside);
      if (routine.result().getSort() != Type.VOID) {
        code.loadArg(0);
      }
      code.returnValue();
      code.mark(inside);
    }
    Label start = code.mark();
    code.visitFieldInsn(GETSTATIC, HOOKS, "instance", "L" + HOOKS + ";");
    code.loadLocal(simulated);
    code.loadArgs();
    code.visitMethodInsn(INVOKEVIRTUAL, HOOKS, routine.alias(), virtual(routine), false);
    Label end = code.mark();
    reenter(code, simulated);
    code.returnValue();
    code.catchException(start, end, null);
    reenter(code, simulated);
    code.throwException();
    code.endMethod();
  }

  private static void reenter(GeneratorAdapter code, int simulated) {
    code.loadLocal(simulated);
    code.visitMethodInsn(INVOKESTATIC, BRIDGE, "enter", "(L" + SIMULATED_THREAD + ";)V", false);
  }

  private static byte[] dispatcher(HookTable table) {
    ClassWriter out = start(DISPATCHER, HOOKS, ACC_FINAL);
    for (Routine routine : table.routines()) {
      GeneratorAdapter code = method(out, 0, routine.alias(), virtual(routine));
      if (isSystemCall(routine, table)) {
        code.loadArg(0);
        code.push(!routine.owner().contains("/fs/"));
        code.visitMethodInsn(INVOKEVIRTUAL, SIMULATED_THREAD, "systemCall", "(Z)V", false);
      }
      Type[] parameters = Type.getArgumentTypes(routine.descriptor());
      for (int i = 0; i < parameters.length; i++) {
        code.loadArg(i);
        if (parameters[i].getSort() >= Type.ARRAY) {
          code.checkCast(parameters[i]);
        }
      }
      code.visitMethodInsn(
          INVOKESTATIC, routine.owner(), routine.name(), routine.descriptor(), false);
      code.returnValue();
      code.endMethod();
    }
    return out.toByteArray();
  }

  /**
   * A condition is asked about real files too, which the JDK reads only until it has them cached.
   */
  private static boolean isSystemCall(Routine routine, HookTable table) {
    return routine.owner().matches(".*/(net/\\w+|fs/\\w+|DescriptorHooks)")
        && table.bindings().stream()
            .anyMatch(binding -> binding.hook().number() == routine.number());
  }

  private static String virtual(Routine routine) {
    return "(L" + SIMULATED_THREAD + ";" + routine.erased().substring(1);
  }

  private static ClassWriter start(String name, String parent, int access) {
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    out.visit(V21, ACC_PUBLIC | ACC_SUPER | access, name, null, parent, null);
    GeneratorAdapter constructor = method(out, 0, "<init>", "()V");
    constructor.loadThis();
    constructor.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
    constructor.returnValue();
    constructor.endMethod();
    return out;
  }

  private static GeneratorAdapter method(ClassWriter out, int access, String name, String type) {
    MethodVisitor method = out.visitMethod(ACC_PUBLIC | access, name, type, null, null);
    return new GeneratorAdapter(method, ACC_PUBLIC | access, name, type);
  }
}
