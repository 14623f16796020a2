package dev.orrery.internal.search.sweep.clock;

import dev.orrery.Subject;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.fault.ScriptClockFault;
import dev.orrery.internal.runs.clock.ClockShift;
import dev.orrery.trace.Step;
import java.util.List;

/**
 * A moment of the steady run at which one node's clock can be changed.
 *
 * @param step the step that it lies in or after
 * @param nanos the simulated time
 */
record ClockPlace(String node, long step, long nanos, String label, Trigger trigger) {
  /** How a run is made to change the clock at a place. */
  sealed interface Trigger {}

  /**
   * Inside a script.
   *
   * @param read as in {@link Step.StepClock}
   */
  record InScript(long afterSteps, long read) implements Trigger {}

  /** Before a read of the wall clock, counting from the start of the plan. */
  record AtRead(long read) implements Trigger {}

  /** At a time from the start of the plan. */
  record AtTime(long nanos) implements Trigger {}

  Subject subject(Subject steady, ClockShift shift) {
    if (!(trigger instanceof InScript at)) {
      return steady;
    }
    Step.OnNode change =
        shift.kind().isStep()
            ? new Step.StepClock(node, shift.signed(), at.read())
            : new Step.Drift(node, shift.signed());
    return new ScriptClockFault(at.afterSteps(), change).into(steady);
  }

  List<PointFault> pointFaults(ClockShift shift) {
    if (trigger instanceof AtRead at) {
      return List.of(PointFault.clockStep(node, at.read(), shift.signed()));
    } else if (trigger instanceof AtTime at) {
      PointFault.Kind kind =
          shift.kind().isStep() ? PointFault.Kind.TIMED_CLOCK_STEP : PointFault.Kind.CLOCK_DRIFT;
      return List.of(new PointFault(kind, node, at.nanos(), shift.signed(), List.of()));
    }
    return List.of();
  }
}
