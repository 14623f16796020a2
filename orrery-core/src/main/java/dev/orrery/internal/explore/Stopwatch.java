package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.Fault;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.states.Enactment;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.states.Trail;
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

/**
 * Watches a trail being taken, and notes what its timers and messages demand of the times of its
 * steps.
 */
final class Stopwatch implements Enactment.Pace, Listener {
  private final Machine machine;

  private final Timetable timetable;

  /**
   * What is pending, and the step that sent or set it. Step 0 stands for the time before the trail.
   */
  private final Map<Envelope, Integer> messages = new LinkedHashMap<>();

  private final Map<Timer, Timetable.Alarm> timers = new LinkedHashMap<>();

  /** For a message that could have been lost unnoticed, the first step at which it could. */
  private final Map<Envelope, Integer> losable = new HashMap<>();

  private int step = 1;

  private Stopwatch(Machine machine) {
    this.machine = machine;
    long start = machine.now();
    this.timetable = new Timetable(start);
    machine.listener = this;
    machine.network.messages().forEach(message -> messages.put(message, 0));
    for (Slot slot : machine.world.slots) {
      slot.timers
          .values()
          .forEach(
              timer ->
                  timers.put(
                      timer,
                      alarm(
                          timer,
                          0,
                          Math.max(0, timer.due - start),
                          Math.max(0, timer.due - start))));
    }
  }

  static Timetable time(Space space, Trail trail) {
    Launch launch = Launch.of(space.launch.subject, Parameters.Varier.LEAST, machine -> {});
    Stopwatch stopwatch = new Stopwatch(launch.machine);
    new Enactment(space, launch, stopwatch).take(trail);
    return stopwatch.finish();
  }

  @Override
  public void sent(Envelope message) {
    messages.put(message, step);
  }

  @Override
  public void timerSet(Timer timer) {
    Timetable.Alarm alarm = alarm(timer, step, timer.setting.min(), timer.setting.max());
    timers.put(timer, alarm);
    timetable.set(alarm);
  }

  private Timetable.Alarm alarm(Timer timer, int setIn, long min, long max) {
    boolean mayBeLate =
        machine.world.allows(Fault.Kind.LATE_TIMERS, timer.owner)
            || machine.world.allows(Fault.Kind.PAUSE, timer.owner);
    return new Timetable.Alarm(timer.owner.name(), timer.name(), setIn, min, max, mayBeLate);
  }

  @Override
  public void took(Step taken) {
    for (Timer timer : List.copyOf(timers.keySet())) {
      if (!timer.isPending()) {
        Timetable.Alarm alarm = requireNonNull(timers.remove(timer));
        timetable.ended(
            alarm,
            step,
            alarm.setIn() < step && taken.equals(new Step.Fire(timer.owner.name(), timer.name())));
      }
    }
    for (Envelope message : List.copyOf(messages.keySet())) {
      if (!message.isPending()) {
        int sent = requireNonNull(messages.remove(message));
        if (taken instanceof Step.Deliver) {
          timetable.delivered(message.id(), sent, step);
        } else {
          timetable.travelled(message.id(), sent, step);
        }
      } else if (!machine.world.inFlightWasRead
          && (machine.network.isLossy(message)
              || machine.network.fate(message) == Network.Fate.LOST)) {
        losable.putIfAbsent(message, step);
      }
    }
    step++;
  }

  private Timetable finish() {
    int last = step - 1;
    timers.values().forEach(alarm -> timetable.ended(alarm, last, false));
    messages.forEach(
        (message, sent) -> {
          if (!machine.network.isCut(message.channel.from, message.channel.to, false)) {
            timetable.travelled(message.id(), sent, losable.getOrDefault(message, last));
          }
        });
    return timetable.solve(last);
  }
}
