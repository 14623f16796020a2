package dev.orrery.internal.clocks;

import dev.orrery.Subject;
import dev.orrery.internal.launch.Interjection;
import dev.orrery.internal.plan.Cue;
import dev.orrery.trace.Step;
import java.util.List;

/**
 * A moment of the steady run at which one node's clock can be changed.
 *
 * @param step the step that it lies in or after
 * @param nanos the simulated time
 */
record Place(String node, long step, long nanos, String label, Aim aim) {
  /** How a run is made to change the clock at a place. */
  sealed interface Aim {}

  /**
   * Inside a script.
   *
   * @param read as in {@link Step.StepClock}
   */
  record InScript(long afterSteps, long read) implements Aim {}

  /** Before a read of the wall clock, counting from the start of the plan. */
  record AtRead(long read) implements Aim {}

  /** At a time from the start of the plan. */
  record AtTime(long nanos) implements Aim {}

  Subject subject(Subject steady, Shift shift) {
    if (!(aim instanceof InScript at)) {
      return steady;
    }
    Step.OnNode change =
        shift.kind().isStep()
            ? new Step.StepClock(node, shift.signed(), at.read())
            : new Step.Drift(node, shift.signed());
    return new Interjection(at.afterSteps(), change).into(steady);
  }

  List<Cue> cues(Shift shift) {
    if (aim instanceof AtRead at) {
      return List.of(Cue.clockStep(node, at.read(), shift.signed()));
    } else if (aim instanceof AtTime at) {
      Cue.Kind kind = shift.kind().isStep() ? Cue.Kind.TIMED_CLOCK_STEP : Cue.Kind.CLOCK_DRIFT;
      return List.of(new Cue(kind, node, at.nanos(), shift.signed(), List.of()));
    }
    return List.of();
  }
}
