package dev.orrery.internal.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * The conditions that some run must meet for a search to have tested anything, such as a fault
 * striking. One run that meets a requirement outweighs all that miss it. Instances add up to the
 * same whole in any order, and their fields are stored in campaign files.
 */
public final class Requirements {
  /** The name of the requirement that some property is evaluated. */
  public static final String SOME_PROPERTY = "some property";

  private static final long NO_SEARCH = Long.MAX_VALUE;

  /** Any order would do for the advice, as long as it does not depend on that of the runs. */
  private static final Comparator<Gap> GRAVEST_FIRST =
      Comparator.comparingLong(Gap::fromRuns).thenComparing(Gap::advice);

  /**
   * A requirement that has not been met.
   *
   * @param advice what did not happen, and what to change
   * @param fromRuns the fewest runs of a search after which that cannot be put down to chance; 0 if
   *     it counts in a scenario or a replay too
   */
  public record Gap(String advice, long fromRuns) {
    public Gap {
      requireNonNull(advice);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  final SortedMap<String, Gap> missed = new TreeMap<>();

  final SortedSet<String> met = new TreeSet<>();

  /** Notes that a run met the requirement of this name. */
  public void meet(String name) {
    if (met.add(name)) {
      missed.remove(name);
    }
  }

  /** Notes that a run missed it. */
  public void miss(String name, String advice) {
    miss(name, new Gap(advice, 0));
  }

  /** Notes that a run missed it, which a short search may do by chance. */
  public void miss(String name, Gap gap) {
    if (!met.contains(name)) {
      missed.merge(name, gap, BinaryOperator.minBy(GRAVEST_FIRST));
    }
  }

  /** Notes that a run missed what a correct test may miss in all, so that it is only mentioned. */
  public void suspect(String name, String advice) {
    miss(name, new Gap(advice, NO_SEARCH));
  }

  /** The advice on each requirement that is only suspected, and that no run has met. */
  public List<String> suspicions() {
    return missed.values().stream()
        .filter(gap -> gap.fromRuns == NO_SEARCH)
        .map(Gap::advice)
        .toList();
  }

  /** Whether some run has met it. */
  public boolean isMet(String name) {
    return met.contains(name);
  }

  public void add(Requirements other) {
    other.met.forEach(this::meet);
    other.missed.forEach(this::miss);
  }

  /** The advice on each requirement that so many runs should have met, and none did. */
  public List<String> unmet(long runs) {
    return missed.values().stream()
        .filter(gap -> runs >= gap.fromRuns)
        .map(Gap::advice)
        .distinct()
        .toList();
  }

  /** The same for those that so few runs may have missed by chance. */
  public List<String> perhapsUnlucky(long runs) {
    List<String> certain = unmet(runs);
    return missed.values().stream()
        .map(Gap::advice)
        .filter(advice -> !certain.contains(advice))
        .distinct()
        .toList();
  }
}
