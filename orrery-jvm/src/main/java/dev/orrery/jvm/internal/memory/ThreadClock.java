package dev.orrery.jvm.internal.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's vector clock: for each thread, the last of its epochs that happens before now. */
public final class ThreadClock {
  public final Thread thread;
  final int index;
  int[] epochs;

  /** When it last acquired anything or waited, by the count of accesses. */
  long synchronizedAt;

  /** When it last read a reference in a race. */
  long racyReadAt;

  /** The object that it got by that read, unless that may have been through a final field. */
  @Nullable Object racilyRead;

  ThreadClock(Thread thread, int index) {
    this.thread = thread;
    this.index = index;
    this.epochs = new int[index + 1];
    epochs[index] = 1;
  }

  int epoch() {
    return epochs[index];
  }

  /** Whether an access happens before what this thread does next. */
  public boolean follows(Access access) {
    int other = access.by.index;
    return other < epochs.length && access.epoch <= epochs[other];
  }

  /** The later epoch of each thread, in the first array if that is long enough. */
  static int[] join(int[] into, int[] other) {
    int[] joined = into.length < other.length ? Arrays.copyOf(into, other.length) : into;
    for (int i = 0; i < other.length; i++) {
      joined[i] = Math.max(joined[i], other[i]);
    }
    return joined;
  }
}
