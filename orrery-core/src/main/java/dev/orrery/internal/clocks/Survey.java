package dev.orrery.internal.clocks;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;

/**
 * Follows the steady run, and finds every place at which a step of a wall clock can matter. A node
 * learns of a step only by reading the clock, so a step anywhere between two of its reads is the
 * same as one just before the second. Only where a property or a script looks at a node's wall
 * clock from outside do the moments between the reads differ.
 */
final class Survey {
  private static final int MOST_PLACES = 200_000;

  /** A node's read of its wall clock: number {@code inStep} in its step, from 0. */
  private record Read(Slot slot, Entry entry, long inStep) {}

  private final List<Read> reads = new ArrayList<>();
  private final List<Entry> steps = new ArrayList<>();
  private final Map<Slot, Long> counted = new HashMap<>();
  private boolean healing;

  final PlannedRun.Outcome steady;

  Survey(Subject subject, Plan plan) {
    steady =
        PlannedRun.run(
            subject,
            plan,
            Launch.recording(Recorder.Detail.FULL)
                .andThen(machine -> machine.afterStep = () -> note(machine)));
  }

  private void note(Machine machine) {
    Entry entry = requireNonNull(requireNonNull(machine.recorder).last());
    // Liveness is promised only once faults stop, so none is placed in a healed phase.
    healing =
        entry.step() instanceof Step.Settle || (healing && !(entry.step() instanceof Step.Judge));
    for (Slot slot : machine.world.slots) {
      long before = Objects.requireNonNullElse(counted.put(slot, slot.clockReads), 0L);
      for (long i = 0;
          !healing && i < slot.clockReads - before && reads.size() <= MOST_PLACES;
          i++) {
        reads.add(new Read(slot, entry, i));
      }
    }
    if (!healing) {
      steps.add(entry);
    }
  }

  /**
   * The places of one node.
   *
   * @param gaps further places in the script, by the number of steps before them, with their labels
   */
  List<Place> places(Slot slot, SortedMap<Long, String> gaps) {
    List<Place> places = new ArrayList<>();
    for (Entry entry : steps) {
      String gap = gaps.get(entry.number());
      if (gap != null || slot.wallClockWatched) {
        places.add(after(entry, slot, gap == null ? "after " + describe(entry) : gap));
      }
    }
    long number = 0;
    long inPlan = 0;
    for (Read read : reads) {
      if (read.slot.equals(slot)) {
        Entry entry = read.entry;
        Place.Aim aim =
            isScripted(entry)
                ? new Place.InScript(
                    entry.number() - 1, read.inStep == 0 ? Step.StepClock.NOW : read.inStep)
                : new Place.AtRead(inPlan++);
        String label = "before its read " + ++number + ", in " + describe(entry);
        places.add(new Place(slot.name(), entry.number(), entry.nanos(), label, aim));
      }
    }
    if (reads.size() > MOST_PLACES || places.size() > MOST_PLACES) {
      throw new BadInputException(
          "the run has more than "
              + Text.count(MOST_PLACES, "place")
              + " at which to step a clock; shorten it with World.phases or World.stopAfter");
    }
    return places;
  }

  /** The start of the run, where a drift begins. */
  Place start(Slot slot) {
    Place.Aim aim =
        steady.launch().isScripted()
            ? new Place.InScript(0, Step.StepClock.NOW)
            : new Place.AtTime(0);
    return new Place(slot.name(), 0, 0, "from the start", aim);
  }

  private Place after(Entry entry, Slot slot, String label) {
    long planBegan = steady.machine().now() - steady.ended();
    Place.Aim aim =
        isScripted(entry)
            ? new Place.InScript(entry.number(), Step.StepClock.NOW)
            // A nanosecond later, the steps that fall due at the same instant have all been taken.
            : new Place.AtTime(entry.nanos() - planBegan + 1);
    return new Place(slot.name(), entry.number(), entry.nanos(), label, aim);
  }

  private boolean isScripted(Entry entry) {
    return steady.launch().isScripted() && entry.number() <= steady.launch().scripted;
  }

  private static String describe(Entry entry) {
    return "'" + Text.clip(StepText.phrase(entry), 100) + "' at " + Text.moment(entry.nanos());
  }
}
