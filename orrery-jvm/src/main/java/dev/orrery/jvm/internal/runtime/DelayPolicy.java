package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.jvm.internal.memory.Site;
import java.util.List;
import java.util.Objects;

/**
 * Holds back every thread that comes to one of a few instructions, until no other can run. A window
 * that any one of a hundred like threads would close then stays open.
 */
public final class DelayPolicy implements SchedulingPolicy {
  private final DecisionStream random;
  private final long salt;
  private final int oneIn;

  /** A thread is held while its priority is this, so raising it lets all go. */
  private long held = 1;

  public DelayPolicy(DecisionStream random) {
    this.random = random;
    this.salt = random.nextBits();
    this.oneIn = 3 << random.nextInt(3);
  }

  @Override
  public int pick(List<HostThread> runnable) {
    int free = 0;
    for (HostThread thread : runnable) {
      free += thread.priority == held ? 0 : 1;
    }
    int index = -1;
    for (int left = random.nextInt(free == 0 ? runnable.size() : free); left >= 0; ) {
      index++;
      left -= free == 0 || runnable.get(index).priority != held ? 1 : 0;
    }
    runnable.get(index).priority = 0;
    return index;
  }

  @Override
  public boolean preemptsBefore(HostThread running, List<HostThread> runnable) {
    Site site = requireNonNull(running.site);
    long instruction =
        Objects.hash(site.place(), site.member(), site.frame().getLineNumber(), site.kind().name());
    if (Mix.below(Mix.of(salt, instruction), oneIn) != 0) {
      return false;
    }
    running.priority = held;
    return true;
  }

  @Override
  public void sliceUsedUp() {
    held++;
  }
}
