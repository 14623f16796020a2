package dev.orrery.internal.search.explore;

import dev.orrery.Subject;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The combinations of values to search, for the parameters that a system declares with {@code vary}
 * and that nobody has set. A system without any has one combination, which is empty.
 *
 * @param tooMany whether some were left out of an exhaustive search, against the system's bounds
 */
record ParameterCombinations(List<Map<String, Integer>> combinations, boolean tooMany) {
  static final int MOST = 256;
  private static final int MOST_DRAWN = 32;

  /** The values that one run of the definition took, in its order, and the greatest of each. */
  private record Choice(
      Map<String, Integer> values, Map<String, Integer> greatest, boolean leastOnly) {}

  static ParameterCombinations of(Explorer.ExploreOptions settings) {
    Subject subject = settings.subject();
    List<Map<String, Integer>> all = new ArrayList<>();
    Map<String, Integer> next = Map.of();
    long most = settings.walks() == 0 ? MOST : Math.min(MOST_DRAWN, settings.walks());
    do {
      Map<String, Integer> wanted = next;
      Choice choice = choose(subject, (name, min, max) -> wanted.getOrDefault(name, min));
      all.add(choice.values);
      next = choice.leastOnly ? Map.of() : after(choice);
    } while (!next.isEmpty() && all.size() < most);
    if (next.isEmpty()) {
      return new ParameterCombinations(all, false);
    }
    return settings.walks() == 0
        ? new ParameterCombinations(all.subList(0, 1), true)
        : new ParameterCombinations(drawn(subject, settings.seed(), most), false);
  }

  private static List<Map<String, Integer>> drawn(Subject subject, long seed, long count) {
    return LongStream.range(0, count)
        .map(index -> Mix.of(~seed, index))
        .<Parameters.Varier>mapToObj(
            key -> (name, min, max) -> (int) (min + Mix.below(Mix.of(key, name), 1L + max - min)))
        .map(varier -> choose(subject, varier).values)
        .toList();
  }

  private static Choice choose(Subject subject, Parameters.Varier varier) {
    Map<String, Integer> values = new LinkedHashMap<>();
    Map<String, Integer> greatest = new LinkedHashMap<>();
    Parameters.Varier noting =
        (name, min, max) -> {
          greatest.put(name, max);
          return values.computeIfAbsent(name, unused -> varier.choose(name, min, max));
        };
    Launch launch = Watchdog.call(() -> Launch.of(subject, noting, simulator -> {}));
    launch.simulator.close();
    return new Choice(values, greatest, launch.simulator.world.bounds.takesLeastVariedValues());
  }

  /**
   * The start of the next combination, or an empty map. What follows the value that changes is left
   * open, since which parameters come later, and their ranges, may depend on it.
   */
  private static Map<String, Integer> after(Choice choice) {
    Map<String, Integer> next = new LinkedHashMap<>(choice.values);
    List<String> names = new ArrayList<>(next.keySet());
    for (int i = names.size() - 1; i >= 0; i--) {
      String name = names.get(i);
      int value = choice.values.getOrDefault(name, 0);
      if (value < choice.greatest.getOrDefault(name, value)) {
        next.put(name, value + 1);
        break;
      }
      next.remove(name);
    }
    return next;
  }

  /** Says which values the first so many combinations cover; empty if nothing varies. */
  String describe(int searched) {
    Map<String, List<Integer>> taken = new LinkedHashMap<>();
    for (Map<String, Integer> values : combinations.subList(0, searched)) {
      values.forEach(
          (name, value) -> taken.computeIfAbsent(name, unused -> new ArrayList<>()).add(value));
    }
    String ranges =
        taken.entrySet().stream()
            .map(entry -> entry.getKey() + "=" + range(entry.getValue()))
            .collect(Collectors.joining(", "));
    return searched == 1 ? ranges : ranges + ", in " + Text.count(searched, "combination");
  }

  private static String range(List<Integer> values) {
    var range = values.stream().mapToInt(Integer::intValue).summaryStatistics();
    return range.getMin() + (range.getMin() == range.getMax() ? "" : ".." + range.getMax());
  }
}
