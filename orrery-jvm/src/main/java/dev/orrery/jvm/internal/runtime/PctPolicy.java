package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/**
 * Probabilistic concurrency testing: threads run by random priorities, and one that is preempted
 * drops below all others.
 */
final class PctPolicy implements SchedulingPolicy {
  private final DecisionStream random;
  private long lowestPriority;

  PctPolicy(DecisionStream random) {
    this.random = random;
  }

  @Override
  public int pick(List<HostThread> runnable) {
    int best = 0;
    for (int i = 1; i < runnable.size(); i++) {
      best = outranks(runnable.get(i), runnable.get(best)) ? i : best;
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
