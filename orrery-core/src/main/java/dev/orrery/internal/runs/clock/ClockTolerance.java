package dev.orrery.internal.runs.clock;

import dev.orrery.NodeId;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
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
public record ClockTolerance(List<FaultRule> faults, OptionalLong tolerance)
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
    List<FaultRule> rules = rules(shift.kind());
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

  private List<FaultRule> rules(ClockShift.Kind kind) {
    StandardFault wanted = kind.isStep() ? StandardFault.CLOCK_STEP : StandardFault.CLOCK_DRIFT;
    return faults.stream().filter(rule -> rule.kind() == wanted).toList();
  }
}
