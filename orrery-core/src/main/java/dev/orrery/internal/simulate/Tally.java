package dev.orrery.internal.simulate;

import dev.orrery.evidence.Finding;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.world.Machine;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What some runs covered. Tallies add up to the same whole in any order. */
final class Tally {
  long runs;
  long events;

  /** The sum of a hash of each run's number and steps. */
  long hash;

  final SortedMap<String, Long> faults = new TreeMap<>();

  /** In how many runs each {@code sometimes} was reached. */
  final SortedMap<String, Long> reached = new TreeMap<>();

  /** In how many runs each check had something to check, and passed. */
  final SortedMap<String, Long> checked = new TreeMap<>();

  /** How often each action was taken. */
  final SortedMap<String, Long> actions = new TreeMap<>();

  /** Why a check gave up, for each that ever did. */
  final SortedMap<String, String> gaveUp = new TreeMap<>();

  void add(long run, PlannedRun.Outcome outcome) {
    Machine machine = outcome.machine();
    runs++;
    events += machine.steps();
    hash += Mix.of(machine.hash(), run);
    addAll(faults, machine.faultCounts);
    machine.properties.reached.forEach(
        (name, was) -> reached.merge(name, was ? 1L : 0L, Long::sum));
    machine.world.actions.forEach(
        action -> actions.merge(action.name, (long) action.taken(), Long::sum));
    outcome.findings().forEach(this::add);
  }

  private void add(String check, Finding finding) {
    checked.merge(check, finding.kind() == Finding.Kind.PASSED ? 1L : 0L, Long::sum);
    if (finding.kind() == Finding.Kind.INCONCLUSIVE) {
      noteGivingUp(check, finding.reason());
    }
  }

  void add(Tally other) {
    runs += other.runs;
    events += other.events;
    hash += other.hash;
    addAll(faults, other.faults);
    addAll(reached, other.reached);
    addAll(checked, other.checked);
    addAll(actions, other.actions);
    other.gaveUp.forEach(this::noteGivingUp);
  }

  private void noteGivingUp(String check, String reason) {
    gaveUp.merge(check, reason, (a, b) -> a.compareTo(b) <= 0 ? a : b);
  }

  private static void addAll(Map<String, Long> into, Map<String, Long> from) {
    from.forEach((name, count) -> into.merge(name, count, Long::sum));
  }
}
