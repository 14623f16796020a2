package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.spi.TestFinder;
import dev.orrery.internal.util.input.UserClasses;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a system by the name of its class or method. */
final class ClassSystems {
  private ClassSystems() {}

  static Optional<SystemDefinition> find(String name) {
    String[] parts = name.split("#", 2);
    String method = parts.length == 2 ? parts[1] : null;
    Optional<Class<?>> type = UserClasses.find(parts[0]);
    boolean ordinary =
        method != null && type.map(found -> mayBeTest(found, method)).orElse(name.contains("$"));
    return (ordinary ? ordinaryTest(name) : Optional.<SystemDefinition>empty())
        .or(() -> type.map(found -> definition(found, method(found, method))));
  }

  /** Looking for a test takes seconds, which a mistyped name of a system should not cost. */
  private static boolean mayBeTest(Class<?> type, String method) {
    String bare = method.split("[\\[(]", 2)[0];
    Map<String, Method> systems = candidates(type);
    return systems.isEmpty()
        || (!systems.containsKey(bare)
            && Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .anyMatch(declared -> declared.getName().equals(bare)));
  }

  private static Optional<SystemDefinition> ordinaryTest(String name) {
    List<Subject> tests;
    try {
      tests =
          TestFinder.installed().stream()
              .flatMap(finder -> finder.find(name).stream())
              .map(TestFinder.Test::subject)
              .toList();
    } catch (RefusedException e) {
      throw new BadInputException(name + ": " + e.getMessage(), e);
    }
    Optional<Subject> named = tests.stream().filter(test -> test.name().equals(name)).findFirst();
    if (named.isEmpty() && !tests.isEmpty()) {
      throw new BadInputException(
          name + " is several tests; name one, such as " + tests.get(0).name());
    }
    return named.map(Subject::definition);
  }

  private static SystemDefinition definition(Class<?> type, Method method) {
    return world -> invoke(type, method, world);
  }

  /** The methods that take a world, by name. */
  private static Map<String, Method> candidates(Class<?> type) {
    Map<String, Method> candidates = new TreeMap<>();
    try {
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        Stream.of(owner.getDeclaredMethods())
            .filter(
                m ->
                    !m.isSynthetic() && List.of(m.getParameterTypes()).equals(List.of(World.class)))
            .forEach(m -> candidates.putIfAbsent(m.getName(), m));
      }
    } catch (LinkageError e) {
      throw UserClasses.cannotLoad(type.getName(), e);
    }
    // An interface, such as that of a suite, may supply the method.
    Stream.of(type.getMethods())
        .filter(m -> m.isDefault() && List.of(m.getParameterTypes()).equals(List.of(World.class)))
        .forEach(m -> candidates.putIfAbsent(m.getName(), m));
    return candidates;
  }

  /** The method named, or else the only one that takes a world. */
  private static Method method(Class<?> type, @Nullable String name) {
    Map<String, Method> candidates = candidates(type);
    String wanted = name == null && SystemDefinition.class.isAssignableFrom(type) ? "define" : name;
    if (wanted == null && candidates.size() != 1) {
      throw new BadInputException(
          type.getName()
              + (candidates.isEmpty()
                  ? " has no method that takes a World"
                  : " has several systems; add #" + String.join(" or #", candidates.keySet())));
    }
    Method method = wanted == null ? candidates.values().iterator().next() : candidates.get(wanted);
    if (method == null) {
      throw BadInputException.unknown(
          "method of " + type.getName(), String.valueOf(wanted), candidates.keySet());
    }
    method.setAccessible(true);
    return method;
  }

  private static void invoke(Class<?> type, Method method, World world) throws Exception {
    try {
      method.invoke(
          Modifier.isStatic(method.getModifiers()) ? null : UserClasses.instance(type, type),
          world);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
