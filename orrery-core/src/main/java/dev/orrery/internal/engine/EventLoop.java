package dev.orrery.internal.engine;

import dev.orrery.Fault;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.List;

/** Takes deliveries and timers in the order of their times, along with a driver's appointments. */
public final class EventLoop implements EventScheduler {
  /** A driver that follows the run in order to aim at moments in it. */
  public interface Onlooker extends EventScheduler {
    /** Sees nothing. */
    Onlooker NONE = new Onlooker() {};

    default void delivered(Envelope message) {}

    default void fired(Timer timer) {}

    /** Whether a message that has arrived must wait all the same. */
    default boolean holds(Envelope message) {
      return false;
    }
  }

  private static final class Task extends ScheduledEvent {
    final Runnable task;
    final int era;
    final EventLoop owner;

    Task(EventLoop owner, Runnable task) {
      this.owner = owner;
      this.era = owner.era;
      this.task = task;
    }

    @Override
    public boolean isPending() {
      return era == owner.era;
    }
  }

  final Simulator simulator;
  final NetworkModel networkModel;
  private final EventQueue queue = new EventQueue();
  private final List<ScheduledEvent> waiting = new ArrayList<>();
  private Onlooker observer;
  private long nextTie;
  private int era;

  /** Takes over a machine, with whatever is already in flight or set. */
  public EventLoop(Simulator simulator, NetworkModel networkModel, Onlooker observer) {
    this.simulator = simulator;
    this.networkModel = networkModel;
    this.observer = observer;
    simulator.listener = this;
    List<Envelope> inFlight = simulator.network.messages();
    inFlight.forEach(message -> message.channel.lastArrival = 0);
    inFlight.forEach(this::scheduleArrival);
    simulator.world.nodes.forEach(node -> node.timers.values().forEach(this::timerSet));
  }

  /** Runs a task at a time, after whatever else is already due then. */
  public void at(long time, Runnable task) {
    schedule(new Task(this, task), time);
  }

  /** Calls off every appointment, and dismisses the onlooker. */
  void clearAppointments() {
    era++;
    observer = Onlooker.NONE;
  }

  /** Runs until a time, a step count or a failure. The clock stays at the last step. */
  public void runUntil(long time, long steps) {
    boolean more = true;
    while (more && simulator.steps() < steps) {
      more = advance(time);
    }
  }

  public void runUntil(long time) {
    runUntil(time, Long.MAX_VALUE);
  }

  /** Deals with the next thing that is due by a time. False if there is none, or the run failed. */
  public boolean advance(long limit) {
    ScheduledEvent next = simulator.hasFailed() ? null : queue.pollBy(limit);
    if (next == null) {
      return false;
    }
    if (next instanceof Envelope message) {
      arrive(message);
    } else if (next instanceof Timer timer) {
      fallDue(timer);
    } else if (next instanceof Task appointment && appointment.isPending()) {
      simulator.setTime(appointment.at);
      appointment.task.run();
    }
    return true;
  }

  private void arrive(Envelope message) {
    if (!message.isPending()) {
      return;
    }
    Network.Fate fate = simulator.network.fate(message);
    if (fate == Network.Fate.WAITS || observer.holds(message)) {
      waiting.add(message);
      return;
    }
    simulator.setTime(message.at);
    if (fate == Network.Fate.LOST) {
      simulator.drop(message);
    } else if (networkModel.loses(message)) {
      simulator.countFault("loss");
      simulator.drop(message);
    } else {
      if (networkModel.duplicates(message)) {
        duplicate(message);
      }
      if (!simulator.hasFailed()) {
        simulator.deliver(message);
        observer.delivered(message);
      }
    }
  }

  private void duplicate(Envelope original) {
    simulator.countFault("duplication");
    simulator.duplicate(original);
  }

  private void fallDue(Timer timer) {
    if (!timer.isPending()) {
      return;
    }
    if (timer.owner.paused || timer.owner.timersPaused) {
      waiting.add(timer);
    } else {
      simulator.setTime(timer.at);
      simulator.fire(timer);
      observer.fired(timer);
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
      queue.add(message);
    }
    observer.sent(message);
  }

  private void scheduleArrival(Envelope message) {
    long arrival = message.sentAt + networkModel.latency(message);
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

  private void schedule(ScheduledEvent item, long time) {
    item.at = Math.max(time, simulator.now());
    item.tie = ++nextTie;
    queue.add(item);
  }

  /**
   * All that waited is tried again now. Ordered messages keep their places and others are shuffled.
   * Overdue timers go first or last by chance, since a node that wakes up may see either first.
   */
  @Override
  public void released() {
    long randomBits = Mix.of(networkModel.seed(), simulator.now());
    long timerShift = randomBits < 0 ? -nextTie : 0;
    long timerTie = nextTie;
    for (ScheduledEvent item : waiting) {
      if (item instanceof Envelope message && !message.ordered) {
        item.tie =
            Mix.below(Mix.of(randomBits + message.channel.key, message.number()), nextTie + 1);
      } else if (item instanceof Timer) {
        item.tie = ++timerTie + 2 * timerShift;
      }
      item.at = simulator.now();
      if (item.isPending()) {
        queue.add(item);
      }
    }
    nextTie = timerTie;
    waiting.clear();
  }

  @Override
  public void wentDown(NodeState node) {
    observer.wentDown(node);
  }

  @Override
  public void diskChanged(NodeState node) {
    observer.diskChanged(node);
  }

  @Override
  public boolean buggify(NodeState node, String point) {
    if (!networkModel.buggifies(point)) {
      return false;
    }
    long soFar = simulator.faultCounts.getOrDefault(Text.word(Fault.Kind.BUGGIFY), 0L);
    return simulator.world.faults.stream()
        .filter(fault -> fault.kind() == Fault.Kind.BUGGIFY && Declarations.permits(fault, node))
        .anyMatch(fault -> soFar < fault.atMost().orElse(Integer.MAX_VALUE));
  }
}
