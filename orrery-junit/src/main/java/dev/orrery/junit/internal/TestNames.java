package dev.orrery.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Makes names such as {@code PoolTest#borrows[2]} from JUnit's unique ids. It reads them as text,
 * since a build tool may keep the classes that parse them from the tests.
 */
public final class TestNames {
  /** The id of JUnit's engine for tests of version 5 and later. */
  public static final String JUPITER = "junit-jupiter";

  private record Segment(String type, String value) {}

  private static final Pattern SEGMENT = Pattern.compile("\\[([^:\\]]+):([^\\]]*)]");

  /** JUnit 4's {@code method(class)}, with a number behind it if several have that description. */
  private static final Pattern DESCRIPTION =
      Pattern.compile("(.*)\\(([^()]*)\\)(\\[\\d+])?", Pattern.DOTALL);

  private TestNames() {}

  /** The name of a test. */
  public static String of(String id) {
    return name(id, false);
  }

  /** The same with the types of its parameters, for one of several methods of one name. */
  static String withParameters(String id) {
    return name(id, true);
  }

  /** The numbers of the invocations in an id, such as {@code [2]}; empty for a plain method. */
  public static String indexes(String id) {
    return segments(id).stream()
        .filter(segment -> segment.value.matches("#\\d+"))
        .map(segment -> "[" + segment.value.substring(1) + "]")
        .collect(Collectors.joining());
  }

  /** Whether one name is another, or that of one of its invocations or overloads. */
  public static boolean isPartOf(String name, String whole) {
    return name.startsWith(whole)
        && (name.length() == whole.length() || "#[(".indexOf(name.charAt(whole.length())) >= 0);
  }

  /** The same id beneath another engine, and outside any suite. */
  public static String under(String engine, String id) {
    String own = withoutSuites(id);
    return "[engine:" + engine + "]" + own.substring(own.indexOf(']') + 1);
  }

  /** An id from its last engine on. */
  public static String withoutSuites(String id) {
    return id.substring(id.lastIndexOf("[engine:"));
  }

  /** Whether Jupiter calls a test method for this id, and not a class, a template or a factory. */
  static boolean isTestMethod(String id) {
    return isPlainMethod(id) || last(id).type.equals("test-template-invocation");
  }

  /** Whether an id is that of a method as a {@code @Test}. */
  public static boolean isPlainMethod(String id) {
    return last(id).type.equals("method");
  }

  private static String name(String id, boolean parameters) {
    String type = "";
    String method = "";
    for (Segment segment : segments(withoutSuites(id))) {
      String value = segment.value;
      switch (segment.type) {
        case "class", "class-template", "runner" -> type = value;
        case "nested-class", "nested-class-template" -> type += "$" + value;
        case "method", "test-template", "test-factory" ->
            method = parameters ? value : value.replaceFirst("\\(.*", "");
        case "test" -> method = described(value, type);
        default -> {}
      }
    }
    return type + (method.isEmpty() ? "" : "#" + method) + indexes(id);
  }

  /** A suite of JUnit 4 runs the methods of other classes. */
  private static String described(String description, String runner) {
    Matcher parts = DESCRIPTION.matcher(description);
    if (!parts.matches()) {
      return description;
    }
    String owner =
        parts.group(2).equals(runner) ? "" : parts.group(2).replaceAll(".*[.$]", "") + ".";
    return owner + parts.group(1) + (parts.group(3) == null ? "" : parts.group(3));
  }

  private static Segment last(String id) {
    List<Segment> all = segments(id);
    return all.get(all.size() - 1);
  }

  private static List<Segment> segments(String id) {
    List<Segment> all = new ArrayList<>();
    Matcher next = SEGMENT.matcher(id);
    while (next.find()) {
      all.add(new Segment(next.group(1), URLDecoder.decode(next.group(2), UTF_8)));
    }
    return all;
  }
}
