package dev.orrery.os.internal;

/** A suspended thread of some runtime, which waits on a {@link Poll}. */
@FunctionalInterface
public interface Waiter {
  /** Makes the thread runnable, if it is not. It must not run the thread, or call the kernel. */
  void wake();
}
