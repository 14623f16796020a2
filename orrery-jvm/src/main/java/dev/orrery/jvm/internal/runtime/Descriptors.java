package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.jvm.internal.runtime.HostThread.Status;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import java.io.FileDescriptor;

/**
 * Joins the JDK's descriptors to the kernel's, and blocks threads on them. A host's numbers lie
 * above any that the real process can have, so a call that slips past the hooks can only fail.
 *
 * <p>The kernel's {@link DescriptorCalls#END_OF_FILE} and {@link DescriptorCalls#WOULD_BLOCK} have
 * the values of the JDK's {@code IOStatus}, so hooks return them as they are.
 */
public final class Descriptors {
  static final int FIRST = Integer.MAX_VALUE - (1 << 24);

  private static final long NUMBER = Internals.offset(FileDescriptor.class, "fd");

  private Descriptors() {}

  /** The calls on descriptors of a thread's process. */
  public static DescriptorCalls of(HostThread caller) {
    return caller.process.os.descriptors();
  }

  /** Whether a number is a host's own: any but that of a real file, which it has open to read. */
  public static boolean isSimulated(int number) {
    return number <= 2 || number >= FIRST;
  }

  /** The number in a {@code FileDescriptor}, which is -1 once that is closed. */
  public static int number(FileDescriptor descriptor) {
    return UNSAFE.getInt(descriptor, NUMBER);
  }

  /** Sets that number. */
  public static void number(FileDescriptor descriptor, int number) {
    UNSAFE.putInt(descriptor, NUMBER, number);
  }

  /** The number in a {@code FileDescriptor} that must still be open. */
  public static int openNumber(FileDescriptor descriptor) throws ErrnoException {
    int number = number(descriptor);
    if (number == -1) {
      throw new ErrnoException(Errno.EBADF, "Stream Closed");
    }
    return number;
  }

  /** Blocks until a poll is ready, for some nanoseconds or, if negative, for ever. */
  public static void await(HostThread thread, Poll poll, long nanos, boolean interruptible) {
    if (nanos != 0 && !poll.isReady() && !(interruptible && thread.isInterrupted())) {
      Scheduler scheduler = thread.process.scheduler;
      poll.register(() -> scheduler.wake(thread));
      long deadline = nanos < 0 ? HostThread.NEVER : scheduler.after(nanos);
      thread.block(interruptible ? Status.POLLING : Status.IN_SYSTEM_CALL, null, deadline);
      poll.unregister();
    }
  }
}
