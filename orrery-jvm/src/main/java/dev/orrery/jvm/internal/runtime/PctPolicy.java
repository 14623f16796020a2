package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/**
 * Probabilistic concurrency testing: threads run by random priorities, and one that is preempted
 * drops below all others.
 */
public final class PctPolicy implements SchedulingPolicy {
  private final DecisionStream random;
  private long lowestPriority;

  private int untilChange;

  public PctPolicy(DecisionStream random) {
    this.random = random;
    this.untilChange = distance();
  }

  /** The length of a run is not known, so each order of magnitude is as likely as another. */
  private int distance() {
    return random.nextInt(4 << random.nextInt(8));
  }

  @Override
  public boolean preemptsBefore(HostThread running, List<HostThread> runnable) {
    if (untilChange-- > 0) {
      return false;
    }
    untilChange = distance();
    preempted(running);
    return true;
  }

  @Override
  public int pick(List<HostThread> runnable) {
    return highest(runnable);
  }

  /** The index of the thread with the highest priority. */
  static int highest(List<HostThread> runnable) {
    int best = 0;
    for (int i = 1; i < runnable.size(); i++) {
      best = runnable.get(i).priority > runnable.get(best).priority ? i : best;
    }
    return best;
  }

  @Override
  public void started(HostThread thread) {
    thread.priority = 1 + random.nextLong(Integer.MAX_VALUE);
  }

  @Override
  public void preempted(HostThread thread) {
    thread.priority = --lowestPriority;
  }

  @Override
  public boolean outranks(HostThread woken, HostThread running) {
    return woken.priority > running.priority;
  }
}
