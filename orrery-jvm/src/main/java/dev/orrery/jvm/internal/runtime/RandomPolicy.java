package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/** The policy that picks each thread uniformly at random, and preempts at a rate that it draws. */
public final class RandomPolicy implements SchedulingPolicy {
  private final DecisionStream random;
  private final int oneIn;

  public RandomPolicy(DecisionStream random) {
    this.random = random;
    this.oneIn = 1 << random.nextInt(7);
  }

  @Override
  public int pick(List<HostThread> runnable) {
    return random.nextInt(runnable.size());
  }

  @Override
  public boolean preemptsBefore(HostThread running, List<HostThread> runnable) {
    return random.nextInt(oneIn) == 0;
  }
}
