package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.SimulatedThread;
import dev.orrery.jvm.internal.boot.Statics;
import dev.orrery.jvm.internal.boot.ThreadFields;
import org.jspecify.annotations.Nullable;

/** One thread of a host. */
public final class HostThread extends SimulatedThread {
  /** The system property that, set to {@code real}, runs hosts on threads a debugger can follow. */
  public static final String THREADS_PROPERTY = "orrery.hosts.threads";

  /** The deadline of a wait that has none. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long INTERRUPTED = Internals.offset(Thread.class, "interrupted");

  /** What a thread is doing. */
  public enum Status {
    RUNNABLE,
    /** Runnable, but kept off the processor for a moment. */
    STALLED,
    ENTERING_MONITOR,
    WAITING,
    PARKED,
    SLEEPING,
    AWAITING_CLASS,
    IN_SYSTEM_CALL,
    /** In a system call that an interrupt ends. */
    POLLING,
    ENDED
  }

  public final HostProcess process;

  /** Counts the threads of the process in the order in which they start. */
  final int number;

  /** Whether it was started as the process booted, and so is no handler of a request. */
  final boolean isOriginal;

  final Monitors.Held held = new Monitors.Held();
  Status status = Status.RUNNABLE;

  /** The monitor or the class that it waits for. */
  @Nullable Object blocker;

  long deadline = NEVER;

  /** When it last began to wait. */
  long blockedAt;

  boolean permit;
  long priority;

  /** How many static initialisers and calls that write to a log it is inside. */
  int unscheduled;

  /** Whether it has run since a trace last listed it. */
  boolean hasRun;

  private final Carrier carrier;

  HostThread(HostProcess process, Thread thread, int number, Runnable body) {
    super(thread, process.classes.table(), process.slots);
    this.process = process;
    this.number = number;
    this.isOriginal = process.scheduler.uptime() == 0;
    Runnable life = () -> live(body);
    this.carrier =
        process.onRealThreads
            ? new Carrier.RealThread(process.name() + "/" + thread.getName(), life)
            : new Carrier.Fiber(life);
  }

  /** The simulated thread behind a {@code Thread}, if a host has started it. */
  static @Nullable HostThread of(Thread thread) {
    return (HostThread) ThreadFields.simulated(thread);
  }

  private void live(Runnable body) {
    Bridge.enter(this);
    try {
      try {
        body.run();
      } catch (Throwable thrown) {
        dispatch(thrown);
      }
      Internals.call("java.lang.Thread", "exit", thread);
    } finally {
      Bridge.leave();
    }
    status = Status.ENDED;
    process.threadEnded(this);
  }

  private void dispatch(Throwable thrown) {
    process.stopIfOutOfMemory(thrown);
    process.failures.endsThread(this, thrown);
    try {
      requireNonNull(thread.getUncaughtExceptionHandler()).uncaughtException(thread, thrown);
    } catch (Throwable second) {
      // The JVM, too, only mentions an exception from a handler.
      System.err.println(
          "Exception: "
              + second.getClass().getName()
              + " thrown from the UncaughtExceptionHandler");
    }
  }

  void resume() {
    hasRun = true;
    carrier.resume();
  }

  /** Waits until the thread is woken, or the host's monotonic clock reaches a deadline. */
  public void block(Status why, @Nullable Object on, long until) {
    SimulatedThread inside = Bridge.leave();
    status = why;
    blocker = on;
    deadline = until;
    blockedAt = process.scheduler.now();
    process.scheduler.blocked(this);
    if (!carrier.suspend()) {
      process.refuse(
          "blocking beneath a native frame, such as the static initialiser of a class defined at"
              + " run time,");
    }
    Bridge.enter(inside);
  }

  /** Lets other threads run, if the stack can be set aside. Called outside the simulation. */
  boolean giveWay() {
    return carrier.suspend();
  }

  /** Stops for good, running no {@code finally}. */
  void vanish() {
    Bridge.leave();
    // A lock of the JDK may be one that all hosts need, so a run that has failed must not keep it.
    if ((process.hasFailed() && held.hasReal()) || !carrier.suspend()) {
      // It unwinds, inside the simulation, until it can stop.
      budget = -1;
      Bridge.enter(this);
      throw new InternalError(process.name() + " has ended");
    }
  }

  boolean isInterrupted() {
    return Internals.UNSAFE.getBoolean(thread, INTERRUPTED);
  }

  /** Clears a pending interrupt and throws it. */
  void throwIfInterrupted(@Nullable String message) throws InterruptedException {
    if (isInterrupted()) {
      Internals.UNSAFE.putBoolean(thread, INTERRUPTED, false);
      throw new InterruptedException(message);
    }
  }

  /** The frames of a thread that is not running, as a stock JVM would show them. */
  StackTraceElement[] stack() {
    return Frames.ofHost(carrier.stack());
  }

  Thread.State state() {
    return switch (status) {
      case RUNNABLE, STALLED, IN_SYSTEM_CALL, AWAITING_CLASS -> Thread.State.RUNNABLE;
      case ENTERING_MONITOR -> Thread.State.BLOCKED;
      case SLEEPING -> Thread.State.TIMED_WAITING;
      case WAITING, PARKED, POLLING ->
          deadline == NEVER ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
      case ENDED -> Thread.State.TERMINATED;
    };
  }

  @Override
  public void preempt() {
    SimulatedThread inside = Bridge.leave();
    process.scheduler.preempt(this);
    Bridge.enter(inside);
  }

  @Override
  public void unscheduled(int change) {
    process.scheduler.unscheduled(this, change);
  }

  @Override
  public void lock(Object monitor, boolean real) {
    process.monitors.enter(this, monitor, real);
  }

  @Override
  public void unlock(@Nullable Object monitor) {
    process.monitors.exit(this, monitor);
  }

  @Override
  public void signal(Object monitor, boolean all) {
    process.monitors.signal(this, monitor, all);
  }

  @Override
  public Statics initialize(int number, Class<?> holder) {
    return process.classes.initialize(this, number, holder);
  }

  @Override
  public @Nullable Object firstValue(int slot, @Nullable Object real) {
    return JdkStatics.firstValue(process, slot, real);
  }

  @Override
  public int newHash(Class<?> type) {
    // Each class has a stream of its own, so that logging one object moves few others in their
    // maps.
    Rng stream = process.hashes.get(type);
    if (stream == null) {
      stream = new Rng(Mix.of(process.seed, type.hashCode()));
      process.hashes.put(type, stream);
    }
    return 1 + stream.nextInt(Integer.MAX_VALUE - 1);
  }

  @Override
  public void refuse(String call) {
    process.refuse(call);
  }

  @Override
  public void assertion(String method, Object[] arguments) {
    new Antithesis(process).take(method, arguments);
  }

  @Override
  public void caught(Throwable thrown) {
    process.stopIfOutOfMemory(thrown);
    if (thrown instanceof AssertionError failed) {
      HostHandle.outside(() -> process.failures.caughtWithEveryError(failed));
    }
  }
}
