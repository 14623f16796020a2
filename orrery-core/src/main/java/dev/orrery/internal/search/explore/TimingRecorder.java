package dev.orrery.internal.search.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.EventScheduler;
import dev.orrery.internal.engine.Network;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Timer;
import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.PathReplayer;
import dev.orrery.internal.search.explore.states.StateSpace;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.trace.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replays a counterexample, and records the timing constraints of its timers and messages. */
final class TimingRecorder implements PathReplayer.StepTiming, EventScheduler {
  private final Simulator simulator;

  private final TimingConstraints constraints;

  /**
   * What is pending, and the step that sent or set it. Step 0 stands for the time before the path.
   */
  private final Map<Envelope, Integer> messages = new LinkedHashMap<>();

  private final Map<Timer, TimingConstraints.TimerSpan> timers = new LinkedHashMap<>();

  /** For a message that could have been lost unnoticed, the first step at which it could. */
  private final Map<Envelope, Integer> losable = new HashMap<>();

  private int step = 1;

  private TimingRecorder(Simulator simulator) {
    this.simulator = simulator;
    long start = simulator.now();
    this.constraints = new TimingConstraints(start);
    simulator.setScheduler(this);
    simulator.network.messages().forEach(message -> messages.put(message, 0));
    for (NodeState node : simulator.world.nodes) {
      node.timers()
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
    Launch launch = Launch.of(space.launch.subject, Parameters.Varier.LEAST, simulator -> {});
    TimingRecorder recorder = new TimingRecorder(launch.simulator);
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
        simulator.world.allows(StandardFault.LATE_TIMERS, timer.owner)
            || simulator.world.allows(StandardFault.PAUSE, timer.owner);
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
          constraints.delivered(message, sent, step);
        } else {
          constraints.travelled(message, sent, step);
        }
      } else if (!simulator.world.inFlightWasRead()
          && (simulator.network.isLossy(message)
              || simulator.network.fate(message) == Network.Fate.LOST)) {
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
          if (!simulator.network.isCut(message.channel.from, message.channel.to, false)) {
            constraints.travelled(message, sent, losable.getOrDefault(message, last));
          }
        });
    return constraints.solve(last);
  }
}
