package dev.orrery.jvm.internal.os;

import static dev.orrery.jvm.internal.os.Internals.UNSAFE;

import dev.orrery.jvm.internal.os.HostThread.Status;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The open descriptors of one process, and the threads that wait on them. Their numbers lie above
 * any that the real process can have, so a call that slips past the hooks can only fail.
 */
public final class Descriptors {
  private static final int FIRST = Integer.MAX_VALUE - (1 << 24);
  private static final long NUMBER = Internals.offset(FileDescriptor.class, "fd");

  private record Waiter(HostThread thread, BooleanSupplier ready) {}

  private final HostProcess process;
  private final List<@Nullable Descriptor> open = new ArrayList<>();
  private final BitSet used = new BitSet();
  private final List<Waiter> waiters = new ArrayList<>();

  Descriptors(HostProcess process) {
    this.process = process;
  }

  /** Whether a number is a host's own: any but that of a real file, which it has open to read. */
  public static boolean isSimulated(int number) {
    return number <= 2 || number >= FIRST;
  }

  /** The number in a {@code FileDescriptor}. */
  public static int number(FileDescriptor descriptor) {
    return UNSAFE.getInt(descriptor, NUMBER);
  }

  /** Sets that number. */
  public static void number(FileDescriptor descriptor, int number) {
    UNSAFE.putInt(descriptor, NUMBER, number);
  }

  /** Gives a descriptor the lowest free number. */
  public int add(Descriptor descriptor) {
    int index = used.nextClearBit(0);
    used.set(index);
    if (index == open.size()) {
      open.add(null);
    }
    open.set(index, descriptor);
    return FIRST + index;
  }

  int count() {
    return used.cardinality();
  }

  /** What a number refers to, if anything. */
  public @Nullable Descriptor find(int number) {
    if (number >= 0 && number <= 2) {
      return standard(number == 2 ? process.err : process.out);
    }
    return number >= FIRST && number - FIRST < open.size() ? open.get(number - FIRST) : null;
  }

  /** What a number refers to, which must be of some kind. */
  public <D extends Descriptor> D get(int number, Class<D> kind) throws IOException {
    Descriptor found = find(number);
    if (!kind.isInstance(found)) {
      throw new IOException(number == -1 ? "Stream Closed" : "Bad file descriptor");
    }
    return kind.cast(found);
  }

  /** The same for a {@code FileDescriptor}. */
  public <D extends Descriptor> D get(FileDescriptor descriptor, Class<D> kind) throws IOException {
    return get(number(descriptor), kind);
  }

  /** Closes a number, if it is open. */
  public void close(int number) {
    Descriptor descriptor = find(number);
    if (descriptor != null && number >= FIRST) {
      descriptor.closing = true;
      descriptor.close();
      open.set(number - FIRST, null);
      used.clear(number - FIRST);
      changed();
    }
  }

  /** Waits until a descriptor is ready for something, and says for what. */
  public int poll(HostThread thread, int number, int wanted, long nanos, boolean interruptible)
      throws IOException {
    Descriptor descriptor = get(number, Descriptor.class);
    int mask = wanted | Descriptor.FAILED | Descriptor.HUNG_UP;
    await(
        thread,
        () -> descriptor.closing || (descriptor.events() & mask) != 0,
        nanos,
        interruptible);
    return descriptor.closing ? Descriptor.HUNG_UP : descriptor.events() & mask;
  }

  /**
   * Waits until a condition on descriptors holds, for some nanoseconds or, if negative, for ever.
   */
  public void await(HostThread thread, BooleanSupplier ready, long nanos, boolean interruptible) {
    if (nanos != 0 && !ready.getAsBoolean() && !(interruptible && thread.isInterrupted())) {
      Waiter waiter = new Waiter(thread, ready);
      waiters.add(waiter);
      long deadline = nanos < 0 ? HostThread.NEVER : process.scheduler.after(nanos);
      thread.block(interruptible ? Status.POLLING : Status.IN_SYSTEM_CALL, null, deadline);
      waiters.removeIf(other -> other.thread.equals(thread));
    }
  }

  /** Wakes the threads whose conditions have come to hold. */
  public void changed() {
    for (int i = 0; i < waiters.size(); i++) {
      Waiter waiter = waiters.get(i);
      if (waiter.thread.status != Status.RUNNABLE && waiter.ready.getAsBoolean()) {
        process.scheduler.wake(waiter.thread);
      }
    }
  }

  private static Descriptor standard(Output output) {
    return new Descriptor() {
      @Override
      public int read(byte[] into, int offset, int length) {
        return END;
      }

      @Override
      public int write(byte[] bytes, int offset, int length) {
        output.write(bytes, offset, length);
        return length;
      }
    };
  }
}
