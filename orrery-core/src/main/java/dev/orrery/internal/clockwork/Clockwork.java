package dev.orrery.internal.clockwork;

import dev.orrery.Fault;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Network;
import dev.orrery.internal.world.Scheduled;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
import java.util.ArrayList;
import java.util.List;

/** Takes deliveries and timers in the order of their times, along with a driver's appointments. */
public final class Clockwork implements Listener {
  /** A driver that follows the run in order to aim at moments in it. */
  public interface Onlooker extends Listener {
    /** Sees nothing. */
    Onlooker NONE = new Onlooker() {};

    default void delivered(Envelope message) {}

    default void fired(Timer timer) {}

    /** Whether a message that has arrived must wait all the same. */
    default boolean holds(Envelope message) {
      return false;
    }
  }

  private static final class Appointment extends Scheduled {
    final Runnable task;
    final int era;
    final Clockwork owner;

    Appointment(Clockwork owner, Runnable task) {
      this.owner = owner;
      this.era = owner.era;
      this.task = task;
    }

    @Override
    public boolean isPending() {
      return era == owner.era;
    }
  }

  final Machine machine;
  final Weather weather;
  private final Agenda agenda = new Agenda();
  private final List<Scheduled> waiting = new ArrayList<>();
  private Onlooker onlooker;
  private long nextTie;
  private int era;

  /** Takes over a machine, with whatever is already in flight or set. */
  public Clockwork(Machine machine, Weather weather, Onlooker onlooker) {
    this.machine = machine;
    this.weather = weather;
    this.onlooker = onlooker;
    machine.listener = this;
    List<Envelope> inFlight = machine.network.messages();
    inFlight.forEach(message -> message.channel.lastArrival = 0);
    inFlight.forEach(this::scheduleArrival);
    machine.world.slots.forEach(slot -> slot.timers.values().forEach(this::timerSet));
  }

  /** Runs a task at a time, after whatever else is already due then. */
  public void at(long time, Runnable task) {
    schedule(new Appointment(this, task), time);
  }

  /** Calls off every appointment, and dismisses the onlooker. */
  void clearAppointments() {
    era++;
    onlooker = Onlooker.NONE;
  }

  /** Runs until a time, a step count or a failure. The clock stays at the last step. */
  public void runUntil(long time, long steps) {
    boolean more = true;
    while (more && machine.steps() < steps) {
      more = advance(time);
    }
  }

  public void runUntil(long time) {
    runUntil(time, Long.MAX_VALUE);
  }

  /** Deals with the next thing that is due by a time. False if there is none, or the run failed. */
  public boolean advance(long limit) {
    Scheduled next = machine.hasFailed() ? null : agenda.pollBy(limit);
    if (next == null) {
      return false;
    }
    if (next instanceof Envelope message) {
      arrive(message);
    } else if (next instanceof Timer timer) {
      fallDue(timer);
    } else if (next instanceof Appointment appointment && appointment.isPending()) {
      machine.setTime(appointment.at);
      appointment.task.run();
    }
    return true;
  }

  private void arrive(Envelope message) {
    if (!message.isPending()) {
      return;
    }
    Network.Fate fate = machine.network.fate(message);
    if (fate == Network.Fate.WAITS || onlooker.holds(message)) {
      waiting.add(message);
      return;
    }
    machine.setTime(message.at);
    if (fate == Network.Fate.LOST) {
      machine.drop(message);
    } else if (weather.loses(message)) {
      machine.countFault("loss");
      machine.drop(message);
    } else {
      if (weather.duplicates(message)) {
        duplicate(message);
      }
      if (!machine.hasFailed()) {
        machine.deliver(message);
        onlooker.delivered(message);
      }
    }
  }

  private void duplicate(Envelope original) {
    machine.countFault("duplication");
    machine.duplicate(original);
  }

  private void fallDue(Timer timer) {
    if (!timer.isPending()) {
      return;
    }
    if (timer.owner.paused || timer.owner.timersPaused) {
      waiting.add(timer);
    } else {
      machine.setTime(timer.at);
      machine.fire(timer);
      onlooker.fired(timer);
    }
  }

  @Override
  public void sent(Envelope message) {
    Envelope original = message.isCopy ? message.ahead() : null;
    if (original == null) {
      scheduleArrival(message);
    } else {
      // On a link that keeps order, a copy arrives straight after its original.
      message.at = original.at;
      message.tie = original.tie;
      agenda.add(message);
    }
    onlooker.sent(message);
  }

  private void scheduleArrival(Envelope message) {
    long arrival = message.sentAt + weather.latency(message);
    if (message.ordered) {
      arrival = Math.max(arrival, message.channel.lastArrival);
      message.channel.lastArrival = arrival;
    }
    schedule(message, arrival);
  }

  @Override
  public void timerSet(Timer timer) {
    schedule(timer, timer.due);
  }

  private void schedule(Scheduled item, long time) {
    item.at = Math.max(time, machine.now());
    item.tie = ++nextTie;
    agenda.add(item);
  }

  /**
   * All that waited is tried again now. Ordered messages keep their places and others are shuffled.
   * Overdue timers go first or last by chance, since a node that wakes up may see either first.
   */
  @Override
  public void released() {
    long luck = Mix.of(weather.seed(), machine.now());
    long timerShift = luck < 0 ? -nextTie : 0;
    long timerTie = nextTie;
    for (Scheduled item : waiting) {
      if (item instanceof Envelope message && !message.ordered) {
        item.tie = Mix.below(Mix.of(luck + message.channel.key, message.number()), nextTie + 1);
      } else if (item instanceof Timer) {
        item.tie = ++timerTie + 2 * timerShift;
      }
      item.at = machine.now();
      if (item.isPending()) {
        agenda.add(item);
      }
    }
    nextTie = timerTie;
    waiting.clear();
  }

  @Override
  public void wentDown(Slot slot) {
    onlooker.wentDown(slot);
  }

  @Override
  public void diskChanged(Slot slot) {
    onlooker.diskChanged(slot);
  }

  @Override
  public boolean buggify(Slot slot, String point) {
    if (!weather.buggifies(point)) {
      return false;
    }
    long soFar = machine.faultCounts.getOrDefault(Text.word(Fault.Kind.BUGGIFY), 0L);
    return machine.world.faults.stream()
        .filter(fault -> fault.kind() == Fault.Kind.BUGGIFY && Declarations.permits(fault, slot))
        .anyMatch(fault -> soFar < fault.atMost().orElse(Integer.MAX_VALUE));
  }
}
