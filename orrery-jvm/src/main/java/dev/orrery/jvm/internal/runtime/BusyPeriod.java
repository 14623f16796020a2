package dev.orrery.jvm.internal.runtime;

import java.util.Comparator;
import java.util.List;

/**
 * A stretch in which some thread of a process is runnable at the end of every step. Its slices take
 * more and more simulated time, so that a long spin needs few of them.
 */
final class BusyPeriod {
  private static final long SLICE_NANOS = 100_000;
  private static final long LONGEST_SLICE_NANOS = 100_000_000;

  /** After so many steps, one that comes early gives the busy threads less than a slice. */
  private static final int RATIONED_AFTER = 64;

  private static final int NOTICED_AFTER_SLICES = 160;
  private static final long NOTICED_AFTER_NANOS = 2_000_000_000L;

  private final HostProcess process;
  private int steps;

  /** The steps that were not early. Packets that come while a program boots make no spin of it. */
  private int wholeSlices;

  private long began;
  private long nextSliceAt;
  private boolean noticed;

  BusyPeriod(HostProcess process) {
    this.process = process;
  }

  boolean hasBegun() {
    return steps > 0;
  }

  /** Whether a step comes before a long period's next slice is due, as one for a packet may. */
  boolean isEarly(long now) {
    return steps >= RATIONED_AFTER && now < nextSliceAt;
  }

  /** When the threads that are still runnable go on. */
  long nextSliceAt(long now) {
    long cost = SLICE_NANOS * (1 + (long) steps * steps / 64);
    return isEarly(now) ? nextSliceAt : now + Math.min(cost, LONGEST_SLICE_NANOS);
  }

  /** Notes the end of a step, which leaves some threads runnable or none. */
  void stepEnded(List<HostThread> runnable, long now) {
    began = steps == 0 ? now : began;
    wholeSlices = runnable.isEmpty() ? 0 : wholeSlices + (isEarly(now) ? 0 : 1);
    steps = runnable.isEmpty() ? 0 : steps + 1;
    nextSliceAt = nextSliceAt(now);
    if (!noticed && wholeSlices >= NOTICED_AFTER_SLICES && now - began >= NOTICED_AFTER_NANOS) {
      noticed = true;
      notice(runnable.stream().max(Comparator.comparingLong(thread -> thread.work)).orElseThrow());
    }
  }

  private void notice(HostThread thread) {
    process.context.notice(
        "has a thread that spins, or computes for seconds without waiting, which makes runs slow\n"
            + "    thread \""
            + thread.thread.getName()
            + "\""
            + Frames.lines(thread.stack(), 4));
  }
}
