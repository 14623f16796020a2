package dev.orrery.internal.fault;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.RunObserver;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.trace.Step;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A change to a clock that is slipped in between two steps of a script. A script runs afresh in
 * every replay, so this travels as a parameter, which traces keep and every driver passes on.
 *
 * @param after how many steps the script takes first
 * @param step a {@link Step.StepClock} or a {@link Step.Drift}
 */
public record ScriptClockFault(long after, Step.OnNode step) {
  private static final Pattern FORM =
      Pattern.compile(
          "after ([0-9]{1,18}) (?:step (-?[0-9]{1,18})ns read (-1|[0-9]{1,18})|drift"
              + " (-?[0-9]{1,6})ppm) on (.+)",
          Pattern.DOTALL);

  /** The subject whose script is interrupted in this way. */
  public Subject into(Subject subject) {
    String what =
        step instanceof Step.StepClock jump
            ? "step " + jump.nanos() + "ns read " + jump.read()
            : "drift " + ((Step.Drift) step).ppm() + "ppm";
    return subject.with(
        Parameters.SCRIPT_CLOCK_FAULT, "after " + after + " " + what + " on " + step.node());
  }

  /** Sees to the clock fault in a run's parameters, if any, as its script begins. */
  public static void prepare(Simulator simulator) {
    String text = simulator.world.parameters.settled().get(Parameters.SCRIPT_CLOCK_FAULT);
    if (text != null) {
      Trigger trigger = new Trigger(parse(text), simulator);
      simulator.observe(trigger);
      trigger.stepEnded();
    }
  }

  private record Trigger(ScriptClockFault clockFault, Simulator simulator) implements RunObserver {
    @Override
    public void stepEnded() {
      if (simulator.steps() == clockFault.after()) {
        simulator.stopObserving(this);
        FaultInjector.place(simulator, clockFault.step());
      }
    }
  }

  /** Calls off a clock fault whose moment the script never reached. */
  public static void callOff(Simulator simulator) {
    Trigger trigger = simulator.observer(Trigger.class);
    if (trigger != null) {
      simulator.stopObserving(trigger);
    }
  }

  private static ScriptClockFault parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new BadInputException(
          "parameter "
              + Parameters.SCRIPT_CLOCK_FAULT
              + " is for a clock sweep to set, and '"
              + text
              + "' is not its form");
    }
    String node = parts.group(5);
    return new ScriptClockFault(
        Long.parseLong(parts.group(1)),
        parts.group(2) == null
            ? new Step.Drift(node, Long.parseLong(parts.group(4)))
            : new Step.StepClock(
                node, Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3))));
  }
}
