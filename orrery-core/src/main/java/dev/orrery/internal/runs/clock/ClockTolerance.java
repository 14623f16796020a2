package dev.orrery.internal.runs.clock;

import dev.orrery.Fault;
import dev.orrery.NodeId;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/**
 * The shifts that a system has to survive. Beyond them a sweep measures, and does not judge.
 *
 * @param faults the clock faults that the system allows
 * @param tolerance the largest step in nanoseconds, in place of what the faults say
 */
public record ClockTolerance(List<Fault.Terms> faults, OptionalLong tolerance)
    implements BiPredicate<String, ClockShift> {
  /** That of a system which allows no clock fault of its own. */
  public static ClockTolerance ofSteps(OptionalLong tolerance) {
    return new ClockTolerance(List.of(), tolerance);
  }

  /** With nothing said, that is every step and no drift. */
  @Override
  public boolean test(String node, ClockShift shift) {
    if (shift.kind().isStep() && tolerance.isPresent()) {
      return shift.size() <= tolerance.getAsLong();
    }
    List<Fault.Terms> rules = rules(shift.kind());
    return rules.isEmpty()
        ? shift.kind().isStep()
        : rules.stream()
            .filter(rule -> rule.on() == null || rule.on().contains(new NodeId(node)))
            .anyMatch(rule -> shift.size() <= rule.size());
  }

  /** These sizes and the limits of the promise, which must be tried exactly, in rising order. */
  public List<ClockShift> ladder(ClockShift.Kind kind, List<Long> sizes) {
    SortedSet<Long> all = new TreeSet<>(sizes);
    if (kind.isStep() && tolerance.isPresent()) {
      all.add(tolerance.getAsLong());
    } else {
      rules(kind).forEach(rule -> all.add(rule.size()));
    }
    return all.stream().map(kind::of).toList();
  }

  private List<Fault.Terms> rules(ClockShift.Kind kind) {
    Fault.Kind wanted = kind.isStep() ? Fault.Kind.CLOCK_STEP : Fault.Kind.CLOCK_DRIFT;
    return faults.stream().filter(rule -> rule.kind() == wanted).toList();
  }
}
