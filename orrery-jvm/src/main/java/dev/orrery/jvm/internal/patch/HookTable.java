package dev.orrery.jvm.internal.patch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The table of all the changes that the simulation makes to the JDK's classes.
 *
 * @param routines the methods that patched code calls; a routine's number is its index
 * @param slots the static fields of which each host has a copy, as {@code owner.name}
 */
public record HookTable(List<Routine> routines, List<Binding> bindings, List<String> slots) {
  /** A hook, or the condition of one. */
  public record Routine(int number, String owner, String name, String descriptor, boolean inside) {
    /** Its name in the generated classes. */
    String alias() {
      return name + "$" + number;
    }

    /** Its parameters after the thread, as the JDK's classes can name them. */
    Type[] parameters() {
      return Arrays.stream(Type.getArgumentTypes(descriptor))
          .skip(1)
          .map(Bytecode::erase)
          .toArray(Type[]::new);
    }

    Type result() {
      return Bytecode.erase(Type.getReturnType(descriptor));
    }

    String erased() {
      return Type.getMethodDescriptor(result(), parameters());
    }
  }

  /** A hook on one method of the JDK. */
  public record Binding(String target, Hook.Kind kind, Routine hook, @Nullable Routine condition) {
    String owner() {
      return target.substring(0, target.indexOf('.'));
    }

    boolean matches(String owner, MethodNode method) {
      return Bytecode.names(target, owner, method);
    }
  }

  /** Reads the hooks from their class files, which is much quicker than reflection. */
  public static HookTable read(List<String> hookClasses, List<String> slots) {
    HookTable table = new HookTable(new ArrayList<>(), new ArrayList<>(), slots);
    for (String name : hookClasses) {
      ClassNode hooks = new ClassNode();
      new ClassReader(Bytecode.ownClass(name)).accept(hooks, ClassReader.SKIP_CODE);
      for (MethodNode method : hooks.methods) {
        for (AnnotationNode annotation : Bytecode.orEmpty(method.invisibleAnnotations)) {
          if (annotation.desc.equals(Type.getDescriptor(Hook.class))) {
            table.add(hooks, method, annotation);
          }
        }
      }
    }
    return table;
  }

  private void add(ClassNode hooks, MethodNode method, AnnotationNode annotation) {
    Map<Object, Object> values = new HashMap<>();
    for (int i = 0; i < annotation.values.size(); i += 2) {
      values.put(annotation.values.get(i), annotation.values.get(i + 1));
    }
    Hook.Kind kind =
        values.get("kind") instanceof String[] constant
            ? Hook.Kind.valueOf(constant[1])
            : Hook.Kind.INSTEAD;
    Routine hook = routine(hooks, method, values.get("inside") instanceof Boolean b && b);
    Routine condition = null;
    if (values.get("when") instanceof String name) {
      MethodNode found =
          hooks.methods.stream().filter(m -> m.name.equals(name)).findFirst().orElseThrow();
      condition = routine(hooks, found, false);
    }
    for (Object target : (List<?>) requireNonNull(values.get("value"))) {
      bindings.add(new Binding((String) target, kind, hook, condition));
    }
  }

  private Routine routine(ClassNode hooks, MethodNode method, boolean inside) {
    Routine routine = new Routine(routines.size(), hooks.name, method.name, method.desc, inside);
    routines.add(routine);
    return routine;
  }

  /** Text that changes whenever the patched classes would. */
  String fingerprint() {
    StringBuilder text = new StringBuilder(String.join(",", slots));
    for (Routine r : routines) {
      text.append(r.owner).append(r.name).append(r.descriptor).append(r.inside);
    }
    for (Binding b : bindings) {
      text.append(b.target).append(b.kind).append(b.hook.number).append(b.condition != null);
    }
    return text.toString();
  }
}
