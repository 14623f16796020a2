package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.disk.Inode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * An instance of inotify(7): the watches of one descriptor, and its queue of events. It omits the
 * events of opening and reading, and the flags that change how a watch is added.
 */
final class Inotify extends OpenFile {
  static final int IN_MODIFY = 0x2;
  static final int IN_ATTRIB = 0x4;
  static final int IN_CLOSE_WRITE = 0x8;
  static final int IN_MOVED_FROM = 0x40;
  static final int IN_MOVED_TO = 0x80;
  static final int IN_CREATE = 0x100;
  static final int IN_DELETE = 0x200;
  static final int IN_DELETE_SELF = 0x400;
  static final int IN_MOVE_SELF = 0x800;
  static final int IN_Q_OVERFLOW = 0x4000;
  static final int IN_IGNORED = 0x8000;
  static final int IN_ISDIR = 0x4000_0000;

  /** The default of {@code fs.inotify.max_queued_events}. */
  static final int MOST_EVENTS = 16_384;

  private static final int HEADER = 16;

  private record Watch(int number, int mask) {}

  private record Event(int watch, int mask, int cookie, String name) {
    /** As a {@code struct inotify_event}. */
    byte[] encoded() {
      byte[] text = name.getBytes(UTF_8);
      int padded = text.length == 0 ? 0 : (text.length / HEADER + 1) * HEADER;
      ByteBuffer bytes = ByteBuffer.allocate(HEADER + padded).order(ByteOrder.nativeOrder());
      return bytes.putInt(watch).putInt(mask).putInt(cookie).putInt(padded).put(text).array();
    }
  }

  private static final Event OVERFLOW = new Event(-1, IN_Q_OVERFLOW, 0, "");

  private final Watches all;
  private final WaitQueue waitQueue;
  private final Map<Inode, Watch> watches = new LinkedHashMap<>();
  private final Map<String, Integer> idle = new LinkedHashMap<>();
  private final Deque<Event> queue = new ArrayDeque<>();
  private int watchesAdded;

  Inotify(Watches all, WaitQueue waitQueue) {
    this.all = all;
    this.waitQueue = waitQueue;
  }

  /** Watches an inode, or changes what is asked of it, and returns the number of the watch. */
  int add(Inode inode, int mask) {
    Watch old = watches.get(inode);
    int number = old == null ? ++watchesAdded : old.number;
    watches.put(inode, new Watch(number, mask));
    return number;
  }

  /** The same for a path at which nothing ever happens. */
  int addIdle(String path) {
    return idle.computeIfAbsent(path, any -> ++watchesAdded);
  }

  void remove(int number) throws ErrnoException {
    require(
        watches.values().removeIf(watch -> watch.number == number) || idle.values().remove(number),
        Errno.EINVAL);
    enqueue(new Event(number, IN_IGNORED, 0, ""));
  }

  Set<Inode> watched() {
    return watches.keySet();
  }

  /** Tells of an event of an inode, or of a name in it, if that was asked for. */
  void report(Inode inode, int mask, int cookie, String name) {
    Watch watch = watches.get(inode);
    if (watch != null && (watch.mask & mask & ~IN_ISDIR) != 0) {
      enqueue(new Event(watch.number, mask, cookie, name));
    }
  }

  /** Ends the watch of an inode that has lost its last name. */
  void gone(Inode inode) {
    report(inode, IN_DELETE_SELF, 0, "");
    Watch watch = watches.remove(inode);
    if (watch != null) {
      enqueue(new Event(watch.number, IN_IGNORED, 0, ""));
    }
  }

  @Override
  int events() {
    return queue.isEmpty() ? 0 : Poll.READABLE;
  }

  @Override
  long available() {
    return queue.stream().mapToLong(event -> event.encoded().length).sum();
  }

  @Override
  int read(byte[] into, int offset, int length) throws ErrnoException {
    int done = 0;
    while (!queue.isEmpty()) {
      byte[] next = queue.getFirst().encoded();
      if (next.length > length - done) {
        require(done > 0, Errno.EINVAL);
        break;
      }
      System.arraycopy(next, 0, into, offset + done, next.length);
      done += next.length;
      queue.removeFirst();
    }
    return done == 0 ? DescriptorCalls.WOULD_BLOCK : done;
  }

  @Override
  void close() {
    all.remove(this);
  }

  private void enqueue(Event event) {
    Event queued = queue.size() < MOST_EVENTS ? event : OVERFLOW;
    if (!queued.equals(queue.peekLast())) {
      queue.add(queued);
      waitQueue.wakeReady();
    }
  }
}
