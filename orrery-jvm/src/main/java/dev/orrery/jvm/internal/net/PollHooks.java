package dev.orrery.jvm.internal.net;

import static dev.orrery.jvm.internal.os.Internals.UNSAFE;

import dev.orrery.jvm.internal.os.Descriptor;
import dev.orrery.jvm.internal.os.Descriptors;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Internals;
import dev.orrery.jvm.internal.patch.Hook;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Waiting for descriptors: poll, and the epoll, eventfd and pipes beneath selectors. */
public final class PollHooks {
  private static final String EPOLL = "sun/nio/ch/EPoll.";
  private static final String IO = "sun/nio/ch/IOUtil.";
  private static final int DELETE = 2;
  private static final int ONE_SHOT = 1 << 30;
  private static final long MILLION = 1_000_000;

  /** The layout of an {@code epoll_event}, which differs between processors. */
  private static final class Event {
    static final int SIZE = Internals.constant("sun.nio.ch.EPoll", "SIZEOF_EPOLLEVENT");
    static final int NUMBER_AT = Internals.constant("sun.nio.ch.EPoll", "OFFSETOF_FD");
  }

  private record Interest(int number, Descriptor descriptor, int wanted) {
    int ready() {
      return descriptor.events() & (wanted | Descriptor.FAILED | Descriptor.HUNG_UP);
    }
  }

  private static final class Epoll extends Descriptor {
    final List<Interest> interests = new ArrayList<>();

    @Override
    public int events() {
      for (int i = 0; i < interests.size(); i++) {
        if (interests.get(i).ready() != 0 && !interests.get(i).descriptor.isClosing()) {
          return READABLE;
        }
      }
      return 0;
    }
  }

  private static final class EventCounter extends Descriptor {
    boolean set;

    @Override
    public int events() {
      return set ? READABLE : 0;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      boolean was = set;
      set = false;
      return was ? length : WOULD_BLOCK;
    }
  }

  private PollHooks() {}

  @Hook("sun/nio/ch/Net.poll")
  public static int poll(HostThread caller, FileDescriptor fd, int events, long millis)
      throws IOException {
    return caller.process.descriptors.poll(
        caller, Descriptors.number(fd), events, nanos(millis), false);
  }

  /** How a virtual thread waits. Zero means for ever. */
  @Hook({"sun/nio/ch/Poller.poll(IIJ"})
  public static void park(HostThread caller, int fd, int events, long nanos) throws IOException {
    caller.process.descriptors.poll(caller, fd, events, nanos == 0 ? -1 : nanos, true);
  }

  @Hook("sun/nio/ch/Poller.pollSelector")
  public static void parkSelector(HostThread caller, int fd, long nanos) throws IOException {
    park(caller, fd, Descriptor.READABLE, nanos);
  }

  @Hook(EPOLL + "create")
  public static int create(HostThread caller) {
    return caller.process.descriptors.add(new Epoll());
  }

  @Hook(EPOLL + "ctl")
  public static int control(HostThread caller, int epoll, int operation, int fd, int events) {
    Descriptors descriptors = caller.process.descriptors;
    Descriptor descriptor = descriptors.find(fd);
    if (descriptors.find(epoll) instanceof Epoll set) {
      set.interests.removeIf(interest -> interest.number == fd);
      if (operation != DELETE && descriptor != null) {
        set.interests.add(new Interest(fd, descriptor, events));
        descriptors.changed();
      }
    }
    return 0;
  }

  @Hook(EPOLL + "wait(I")
  public static int await(HostThread caller, int epoll, long array, int capacity, int millis)
      throws IOException {
    Epoll set = caller.process.descriptors.get(epoll, Epoll.class);
    caller.process.descriptors.poll(caller, epoll, Descriptor.READABLE, nanos(millis), false);
    set.interests.removeIf(interest -> interest.descriptor.isClosing());
    int count = 0;
    for (Iterator<Interest> all = set.interests.iterator(); all.hasNext() && count < capacity; ) {
      Interest interest = all.next();
      if (interest.ready() != 0) {
        long event = array + (long) count++ * Event.SIZE;
        UNSAFE.putInt(event, interest.ready());
        UNSAFE.putInt(event + Event.NUMBER_AT, interest.number);
        if ((interest.wanted & ONE_SHOT) != 0) {
          all.remove();
        }
      }
    }
    return count;
  }

  @Hook("sun/nio/ch/EventFD.eventfd0")
  public static int createCounter(HostThread caller) {
    return caller.process.descriptors.add(new EventCounter());
  }

  @Hook("sun/nio/ch/EventFD.set0")
  public static int set(HostThread caller, int fd) throws IOException {
    caller.process.descriptors.get(fd, EventCounter.class).set = true;
    caller.process.descriptors.changed();
    return Long.BYTES;
  }

  @Hook(IO + "makePipe")
  public static long pipe(HostThread caller) {
    Descriptors descriptors = caller.process.descriptors;
    Pipe pipe = new Pipe(descriptors);
    return (long) descriptors.add(pipe.source) << Integer.SIZE | descriptors.add(pipe.sink);
  }

  @Hook(IO + "write1")
  public static int writeOne(HostThread caller, int fd, byte value) throws IOException {
    return caller.process.descriptors.get(fd, Descriptor.class).write(new byte[] {value}, 0, 1);
  }

  @Hook(IO + "drain1")
  public static int drainOne(HostThread caller, int fd) throws IOException {
    return Math.max(
        0, caller.process.descriptors.get(fd, Descriptor.class).read(new byte[1], 0, 1));
  }

  @Hook(IO + "drain")
  public static boolean drain(HostThread caller, int fd) throws IOException {
    int drained = 0;
    while (drainOne(caller, fd) > 0) {
      drained++;
    }
    return drained > 0;
  }

  private static long nanos(long millis) {
    return millis < 0 ? -1 : Math.min(millis, Long.MAX_VALUE / MILLION) * MILLION;
  }
}
