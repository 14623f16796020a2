package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/**
 * Partial-order sampling (Yuan, Yang and Gu, CAV 2018). Each thread's next action has a random
 * priority, and the highest runs. An action gets a new one when another has touched its object.
 */
@SuppressWarnings("ReferenceEquality")
public final class PosPolicy implements SchedulingPolicy {
  private final DecisionStream random;
  private long lowestPriority;

  public PosPolicy(DecisionStream random) {
    this.random = random;
  }

  @Override
  public int pick(List<HostThread> runnable) {
    int best = PctPolicy.highest(runnable);
    redrawRivals(runnable.get(best), runnable);
    return best;
  }

  @Override
  public void started(HostThread thread) {
    draw(thread);
  }

  @Override
  public boolean preemptsBefore(HostThread running, List<HostThread> runnable) {
    draw(running);
    if (runnable.get(PctPolicy.highest(runnable)).priority > running.priority) {
      return true;
    }
    redrawRivals(running, runnable);
    return false;
  }

  /**
   * Where accesses are not watched no priority changes, and a thread with a low one would starve.
   */
  @Override
  public void preempted(HostThread thread) {
    thread.priority = --lowestPriority;
  }

  private void redrawRivals(HostThread acting, List<HostThread> runnable) {
    for (HostThread other : runnable) {
      if (other != acting && acting.target != null && other.target == acting.target) {
        draw(other);
      }
    }
  }

  private void draw(HostThread thread) {
    thread.priority = 1 + random.nextLong(Integer.MAX_VALUE);
  }
}
