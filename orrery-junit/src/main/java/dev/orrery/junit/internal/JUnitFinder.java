package dev.orrery.junit.internal;

import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.spi.TestFinder;
import dev.orrery.internal.util.input.UserClasses;
import dev.orrery.junit.internal.TestMain.Listed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds compiled tests of JUnit 3, 4, 5 and 6 by name. One thread at a time may use it. */
public final class JUnitFinder implements TestFinder {
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final Frameworks frameworks = Frameworks.of(loader);
  private final Map<String, String> settings = new HashMap<>();

  /** Creates one for the current thread's loader. */
  public JUnitFinder() {
    System.getProperties()
        .stringPropertyNames()
        .forEach(name -> settings.put(name, System.getProperty(name)));
  }

  @Override
  public List<Test> find(String name) {
    String className = name.split("[#\\[]", 2)[0];
    TestClass type = new TestClass(load(className), frameworks, settings);
    List<Listed> members = withoutTwins(type.members());
    Map<String, Long> uses =
        members.stream()
            .collect(Collectors.groupingBy(each -> TestNames.of(each.id()), Collectors.counting()));
    List<Test> found = new ArrayList<>();
    for (Listed member : members) {
      String own = TestNames.of(member.id());
      boolean whole = name.equals(className);
      // The methods of a parameterized class are known only once it has been expanded.
      if (whole || !own.contains("#") || isRelated(own, name)) {
        type.tests(member.id(), member.isTest(), uses.getOrDefault(own, 0L) > 1).stream()
            .filter(test -> whole || TestNames.isPartOf(test.subject().name(), name))
            .forEach(found::add);
      }
    }
    return found;
  }

  private static boolean isRelated(String one, String other) {
    return TestNames.isPartOf(one, other) || TestNames.isPartOf(other, one);
  }

  /** Orrery's annotations make a {@code @Test} of a method, also of one that is a template. */
  private static List<Listed> withoutTwins(List<Listed> members) {
    List<String> makers =
        members.stream()
            .filter(member -> !member.isTest())
            .map(member -> TestNames.withParameters(member.id()))
            .toList();
    return members.stream()
        .filter(
            member -> !member.isTest() || !makers.contains(TestNames.withParameters(member.id())))
        .toList();
  }

  /** A nested test is named after the class that it runs in, which may only have inherited it. */
  private Class<?> load(String className) {
    for (String name = className; ; name = name.substring(0, name.lastIndexOf('$'))) {
      try {
        return Class.forName(name, false, loader);
      } catch (ClassNotFoundException e) {
        if (!name.contains("$")) {
          throw UserClasses.notFound("class", className + "#", List.of());
        }
      } catch (LinkageError e) {
        throw new RefusedException("the class " + name + " cannot be loaded: " + e);
      }
    }
  }
}
