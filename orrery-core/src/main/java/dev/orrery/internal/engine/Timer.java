package dev.orrery.internal.engine;

import dev.orrery.internal.spi.Machine;

/** A timer that is set. Setting it again, or a change in its node's clock, makes a new one. */
public final class Timer extends ScheduledEvent {
  public final NodeState owner;
  public final Setting setting;

  /** When it is due by its node's monotonic clock. */
  public final long localDue;

  /** When it is due in true time. */
  public final long due;

  boolean set = true;

  /**
   * What the node asked for.
   *
   * @param operation the number of the operation that it times out, or zero
   */
  public record Setting(String name, long min, long max, long operation) {}

  Timer(NodeState owner, Setting setting, long localDue, long due) {
    this.owner = owner;
    this.setting = setting;
    this.localDue = localDue;
    this.due = due;
  }

  public String name() {
    return setting.name();
  }

  /** Whether it is that of a kernel, and so fires whatever the process does. */
  boolean isKernels() {
    return owner.hasLiveKernel() && name().equals(Machine.TIMER);
  }

  @Override
  public boolean isPending() {
    return set;
  }
}
