package dev.orrery.jvm.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds data races with vector clocks, as FastTrack does: a location keeps the epoch of its last
 * write, and of the reads since then only those that are not ordered among themselves.
 *
 * <p>It may be started at any moment. An edge between two later accesses passes only through later
 * events, so it then misses races with earlier accesses, and invents none.
 */
@SuppressWarnings("ReferenceEquality")
public final class RaceDetector {
  private final LocationTable locations = new LocationTable();
  private final List<ThreadClock> threads = new ArrayList<>();
  private long accesses;

  /** The clock of a thread that nothing is known to happen before. */
  public ThreadClock add(Thread thread) {
    ThreadClock clock = new ThreadClock(thread, threads.size());
    threads.add(clock);
    return clock;
  }

  /** The location of a key in an object. */
  public Location location(Object object, long key) {
    return locations.get(object, key);
  }

  /** Orders all that a thread has done before what any does that later acquires this location. */
  public void release(ThreadClock thread, Object object, long key) {
    Location location = locations.get(object, key);
    int[] earlier = location.released;
    location.released =
        earlier == null ? thread.epochs.clone() : ThreadClock.join(earlier, thread.epochs);
    thread.epochs[thread.index]++;
  }

  /** The other end of {@link #release}. */
  public void acquire(ThreadClock thread, Object object, long key) {
    Location location = locations.find(object, key);
    if (location != null && location.released != null) {
      thread.epochs = ThreadClock.join(thread.epochs, location.released);
    }
    waited(thread);
  }

  /** Notes that a thread has done something after which no compiler would keep an old value. */
  public void waited(ThreadClock thread) {
    thread.synchronizedAt = ++accesses;
  }

  /** Orders all that one thread has done before all that another will. */
  public void order(ThreadClock first, ThreadClock second) {
    second.epochs = ThreadClock.join(second.epochs, first.epochs);
    first.epochs[first.index]++;
  }

  /** A moment after all accesses so far. */
  long now() {
    return ++accesses;
  }

  /** The clocks of all threads. */
  public List<ThreadClock> threads() {
    return threads;
  }

  /** Notes that a thread is constructing an object. */
  public void born(ThreadClock thread, Object object, Site site) {
    locations.get(object, Location.BIRTH).write = new Access(thread, site, ++accesses);
  }

  /**
   * The start of an object's constructor, if that does not happen before a thread. It then has the
   * object through a race, a final field or a cache of the JDK.
   */
  @Nullable Access unorderedBirth(ThreadClock thread, Object object) {
    Location location = locations.find(object, Location.BIRTH);
    Access birth = location == null ? null : location.write;
    return birth == null || thread.follows(birth) ? null : birth;
  }

  /** An earlier access that an access by this thread now would race with, if there is one. */
  public @Nullable Access rival(ThreadClock thread, Location location, boolean writes) {
    Access write = location.write;
    if (write != null && !thread.follows(write)) {
      return write;
    }
    Access read = writes ? location.reads : null;
    while (read != null && thread.follows(read)) {
      read = read.next;
    }
    return read;
  }

  /**
   * Whether a race is only with the making of an object. Either the race that published it is
   * reported in its place, or it came by a way whose order is not tracked.
   */
  public boolean isWithMaker(ThreadClock thread, Location location, Access rival) {
    Access birth = unorderedBirth(thread, location.object);
    return birth != null && birth.by == rival.by;
  }

  /** Notes a write. */
  public Access write(ThreadClock thread, Location location, Site site) {
    Access write = new Access(thread, site, ++accesses);
    location.write = write;
    location.reads = null;
    return write;
  }

  /** Notes a read, unless the thread has made the like since it last released anything. */
  public Access read(ThreadClock thread, Location location, Site site) {
    Access own = lastRead(thread, location);
    if (own != null && own.epoch == thread.epoch()) {
      return own;
    }
    Access read = new Access(thread, site, ++accesses);
    read.isStale = own != null && own.isStale;
    Access last = read;
    for (Access other = location.reads; other != null; other = other.next) {
      if (!thread.follows(other)) {
        last.next = other;
        last = other;
      }
    }
    last.next = null;
    location.reads = read;
    return read;
  }

  /** A thread's own read since the last write. */
  static @Nullable Access lastRead(ThreadClock thread, Location location) {
    Access read = location.reads;
    while (read != null && read.by != thread) {
      read = read.next;
    }
    return read;
  }
}
