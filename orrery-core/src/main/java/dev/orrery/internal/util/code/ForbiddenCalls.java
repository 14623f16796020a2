package dev.orrery.internal.util.code;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds calls to the real clocks, to unseeded chance and to a halt in the code that a node reaches.
 */
public final class ForbiddenCalls {
  private static final String WALL = "context.wallClock()";
  private static final String RANDOM = "context.random()";

  /**
   * A pattern for calls, each as its class, method and descriptor, and what to use in their place.
   */
  private record Rule(Pattern calls, String instead) {
    Rule(String calls, String instead) {
      this(Pattern.compile(calls), instead);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("java.lang.System.nanoTime\\(", "context.nanoTime()"),
          new Rule("java.lang.System.currentTimeMillis\\(", WALL),
          new Rule("java.time.[\\w.]+.(now|dateNow)\\((Ljava/time/ZoneId;)?\\)", WALL),
          new Rule(
              "java.time.(Clock|InstantSource).(system\\w*|tick(Millis|Seconds|Minutes))\\(", WALL),
          new Rule("java.util.(Gregorian)?Calendar.getInstance\\(", WALL),
          new Rule("java.util.GregorianCalendar.<init>\\((Ljava/util/\\w+;)*\\)", WALL),
          new Rule("java.util.Date.<init>\\(\\)", WALL),
          new Rule(
              "java.(util.Random|util.SplittableRandom|security.SecureRandom).<init>\\(\\)",
              RANDOM),
          new Rule("java.lang.(Strict)?Math.random\\(", RANDOM),
          new Rule("java.util.UUID.randomUUID\\(", RANDOM),
          new Rule("java.util.concurrent.ThreadLocalRandom.current\\(", RANDOM),
          new Rule("java.util.Collections.shuffle\\(Ljava/util/List;\\)", RANDOM),
          new Rule("java.util.random.RandomGenerator.(getDefault|of)\\(", RANDOM),
          new Rule("java.lang.Runtime.halt\\(", "context.exit(status)"));

  private ForbiddenCalls() {}

  /** Words the first such call, if there is one. */
  public static Optional<String> first(ReachableCode code) {
    for (Member method : code.methods()) {
      for (MethodBody.Call call : code.body(method).calls()) {
        Optional<String> instead = instead(call.target());
        if (instead.isPresent()) {
          return Optional.of(complaint(method, code.rootOf(method), call.target(), instead.get()));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> instead(Member call) {
    String whole = call.owner() + "." + call.name() + call.descriptor();
    return whole.startsWith("java.")
        ? RULES.stream()
            .filter(rule -> rule.calls.matcher(whole).lookingAt())
            .map(Rule::instead)
            .findFirst()
        : Optional.empty();
  }

  private static String complaint(Member method, Member root, Member call, String instead) {
    return method.place()
        + (root.equals(method) ? "" : ", which " + root.place() + " reaches,")
        + " calls "
        + call
        + ", which the simulation does not control. Use "
        + instead
        + "; or, if it does not affect behaviour, mark the method @Untracked";
  }
}
