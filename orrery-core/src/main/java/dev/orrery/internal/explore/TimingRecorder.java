package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.Fault;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.states.CounterexamplePath;
import dev.orrery.internal.states.PathReplayer;
import dev.orrery.internal.states.StateSpace;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Network;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
import dev.orrery.trace.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replays a counterexample, and records the timing constraints of its timers and messages. */
final class TimingRecorder implements PathReplayer.StepTiming, Listener {
  private final Machine machine;

  private final TimingConstraints constraints;

  /**
   * What is pending, and the step that sent or set it. Step 0 stands for the time before the path.
   */
  private final Map<Envelope, Integer> messages = new LinkedHashMap<>();

  private final Map<Timer, TimingConstraints.TimerSpan> timers = new LinkedHashMap<>();

  /** For a message that could have been lost unnoticed, the first step at which it could. */
  private final Map<Envelope, Integer> losable = new HashMap<>();

  private int step = 1;

  private TimingRecorder(Machine machine) {
    this.machine = machine;
    long start = machine.now();
    this.constraints = new TimingConstraints(start);
    machine.listener = this;
    machine.network.messages().forEach(message -> messages.put(message, 0));
    for (Slot slot : machine.world.slots) {
      slot.timers
          .values()
          .forEach(
              timer ->
                  timers.put(
                      timer,
                      span(
                          timer,
                          0,
                          Math.max(0, timer.due - start),
                          Math.max(0, timer.due - start))));
    }
  }

  static TimingConstraints time(StateSpace space, CounterexamplePath path) {
    Launch launch = Launch.of(space.launch.subject, Parameters.Varier.LEAST, machine -> {});
    TimingRecorder recorder = new TimingRecorder(launch.machine);
    new PathReplayer(space, launch, recorder).take(path);
    return recorder.finish();
  }

  @Override
  public void sent(Envelope message) {
    messages.put(message, step);
  }

  @Override
  public void timerSet(Timer timer) {
    TimingConstraints.TimerSpan span = span(timer, step, timer.setting.min(), timer.setting.max());
    timers.put(timer, span);
    constraints.set(span);
  }

  private TimingConstraints.TimerSpan span(Timer timer, int setIn, long min, long max) {
    boolean mayBeLate =
        machine.world.allows(Fault.Kind.LATE_TIMERS, timer.owner)
            || machine.world.allows(Fault.Kind.PAUSE, timer.owner);
    return new TimingConstraints.TimerSpan(
        timer.owner.name(), timer.name(), setIn, min, max, mayBeLate);
  }

  @Override
  public void took(Step taken) {
    for (Timer timer : List.copyOf(timers.keySet())) {
      if (!timer.isPending()) {
        TimingConstraints.TimerSpan span = requireNonNull(timers.remove(timer));
        constraints.ended(
            span,
            step,
            span.setIn() < step && taken.equals(new Step.Fire(timer.owner.name(), timer.name())));
      }
    }
    for (Envelope message : List.copyOf(messages.keySet())) {
      if (!message.isPending()) {
        int sent = requireNonNull(messages.remove(message));
        if (taken instanceof Step.Deliver) {
          constraints.delivered(message.id(), sent, step);
        } else {
          constraints.travelled(message.id(), sent, step);
        }
      } else if (!machine.world.inFlightWasRead
          && (machine.network.isLossy(message)
              || machine.network.fate(message) == Network.Fate.LOST)) {
        losable.putIfAbsent(message, step);
      }
    }
    step++;
  }

  private TimingConstraints finish() {
    int last = step - 1;
    timers.values().forEach(span -> constraints.ended(span, last, false));
    messages.forEach(
        (message, sent) -> {
          if (!machine.network.isCut(message.channel.from, message.channel.to, false)) {
            constraints.travelled(message.id(), sent, losable.getOrDefault(message, last));
          }
        });
    return constraints.solve(last);
  }
}
