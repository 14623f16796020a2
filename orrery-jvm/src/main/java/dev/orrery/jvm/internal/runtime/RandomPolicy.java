package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/** The policy that picks each thread uniformly at random. */
record RandomPolicy(DecisionStream random) implements SchedulingPolicy {
  @Override
  public int pick(List<HostThread> runnable) {
    return random.nextInt(runnable.size());
  }

  @Override
  public void started(HostThread thread) {
    // This draw is part of what a stored seed means.
    random.nextLong(Integer.MAX_VALUE);
  }
}
