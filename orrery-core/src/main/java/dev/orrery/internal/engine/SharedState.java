package dev.orrery.internal.engine;

import dev.orrery.Untracked;
import dev.orrery.internal.util.code.ConditionCode;
import dev.orrery.internal.util.code.Member;
import dev.orrery.internal.util.code.MethodBody;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.values.FieldDigests;
import dev.orrery.internal.util.values.Shape;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables outside the nodes that a system's properties read, with their contents as a run
 * begins. They must begin every run alike, or one run can hide what another did wrong.
 */
public final class SharedState {
  /**
   * A field, or an object that a lambda captures.
   *
   * @param owner what tells it from a variable of the same name that each run makes anew
   */
  private record Variable(String name, Object owner, OptionalLong digest) {}

  private final List<Variable> variables = new ArrayList<>();

  SharedState(PropertyMonitor properties) {
    for (Object function : properties.functions()) {
      ReachableCode code = ConditionCode.of(function).orElse(null);
      if (code != null) {
        code.collect(MethodBody::staticFields)
            .forEach(field -> addStatic(field, function.getClass().getClassLoader()));
        Set<String> used =
            code.collect(body -> body.instanceFields().stream().map(Member::name).toList());
        fieldsOf(function).forEach(capture -> addCapture(Shape.read(capture, function), used));
      }
    }
  }

  /** Names a variable that this run and another share, and did not find alike. */
  @SuppressWarnings("ReferenceEquality")
  public Optional<String> firstDifference(SharedState other) {
    return variables.stream()
        .filter(
            mine ->
                other.variables.stream()
                    .anyMatch(
                        theirs ->
                            mine.owner == theirs.owner
                                && mine.name.equals(theirs.name)
                                && mine.digest.isPresent()
                                && theirs.digest.isPresent()
                                && !mine.digest.equals(theirs.digest)))
        .map(Variable::name)
        .findFirst();
  }

  private void addStatic(Member member, @Nullable ClassLoader loader) {
    try {
      Class<?> owner = Class.forName(member.owner(), false, loader);
      Field field = owner.getDeclaredField(member.name());
      if (isTracked(field) && field.trySetAccessible()) {
        variables.add(
            new Variable(FieldDigests.nameOf(field), owner, FieldDigests.of(field.get(null))));
      }
    } catch (ReflectiveOperationException | LinkageError e) {
      // It is inherited, or its class cannot be used. The comparison of the runs themselves
      // remains.
    }
  }

  /** Of a test's own object only the fields that the properties use count. */
  private void addCapture(@Nullable Object value, Set<String> usedFields) {
    if (value == null || value.getClass().getName().startsWith("dev.orrery.internal.")) {
      return;
    } else if (value.getClass().getClassLoader() == null) {
      variables.add(
          new Variable(
              "the " + Shape.of(value).name() + " that a property captures",
              value,
              FieldDigests.of(value)));
      return;
    }
    fieldsOf(value)
        .filter(field -> usedFields.contains(field.getName()))
        .forEach(
            field ->
                variables.add(
                    new Variable(
                        FieldDigests.nameOf(field),
                        value,
                        FieldDigests.of(Shape.read(field, value)))));
  }

  private static Stream<Field> fieldsOf(Object value) {
    return Stream.<Class<?>>iterate(
            value.getClass(), type -> type.getClassLoader() != null, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .filter(
            field ->
                !Modifier.isStatic(field.getModifiers())
                    && isTracked(field)
                    && field.trySetAccessible());
  }

  private static boolean isTracked(Field field) {
    return !field.isAnnotationPresent(Untracked.class)
        && field.getDeclaringClass().getClassLoader() != null;
  }
}
