package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.SimulatedThread;
import dev.orrery.jvm.internal.memory.Access;
import dev.orrery.jvm.internal.memory.Containers;
import dev.orrery.jvm.internal.memory.Fields;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.memory.RaceDetector;
import dev.orrery.jvm.internal.memory.Site;
import dev.orrery.jvm.internal.memory.StaleReads;
import dev.orrery.jvm.internal.memory.ThreadClock;
import dev.orrery.jvm.internal.runtime.Scheduler.Interest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Watches the accesses of one life's threads. It shows them to the scheduler, which may switch
 * there, and then to the race detector. Outside the {@link WatchWindows} only the places of known
 * races are watched, and nothing is detected.
 */
@SuppressWarnings("ReferenceEquality")
final class SharedMemory {
  /** Each join of two clocks costs as much as there are threads. */
  private static final int MOST_THREADS = 512;

  /** What a stale read counts as in a loop that seems endless, which is then soon proved so. */
  private static final int STALE_LOOP_COST = 1_024;

  private static final long ONCE = 1;
  private static final long FOR_GOOD = 2;

  private final HostProcess process;
  private final Rng random;
  private final WatchWindows windows;
  private final Races races;

  /** Whether a switch is tried at every plain access, and not only where a race is known. */
  private final boolean switchesBlindly;

  private final boolean readsStale;

  /** Null while no window is open. */
  private @Nullable RaceDetector detector;

  private @Nullable StaleReads stale;
  private int threadsInWindow;

  SharedMemory(HostProcess process) {
    this.process = process;
    this.random = Rng.of(process.seed, "memory");
    this.windows = new WatchWindows(random, process.isAlone());
    this.races = new Races(process);
    this.switchesBlindly = random.nextBoolean();
    this.readsStale = random.nextBoolean();
  }

  boolean isOpen() {
    return detector != null;
  }

  /** Tells a thread that is about to run which of its accesses to report. */
  void watch(HostThread thread) {
    boolean counts = process.decisions.areSubmitted() && !thread.seemsEndless;
    thread.watched = isOpen() || counts || thread.pointsToPreemption > 0 ? -1 : races.mask();
    thread.tracksOrder = isOpen();
  }

  /** Called before each step, since a plan begins later than a life that a script has started. */
  void refresh() {
    races.refresh();
    if (process.decisions.control.isThorough()) {
      windows.beThorough();
    }
  }

  /** A window opens when a thread starts or wakes, since that is when a race can begin. */
  void becameRunnable() {
    openIfAffordable(false);
  }

  private void openIfAffordable(boolean atRace) {
    if (isOpen() || process.threads.size() < 2) {
      return;
    } else if (races.areViolations() || process.decisions.areDictated()) {
      windows.openAtAnyCost();
    } else if (!windows.open(process.scheduler.work(), atRace)) {
      return;
    }
    detector = new RaceDetector();
    stale = new StaleReads(detector);
    threadsInWindow = 0;
    rewatch();
  }

  /** Forgets all accesses so far, and lets go of their objects. */
  void close() {
    settle();
    detector = null;
    stale = null;
    process.threads.forEach(thread -> thread.clock = null);
    process.classes.showAll();
    rewatch();
  }

  void discard() {
    detector = null;
    stale = null;
  }

  private void rewatch() {
    HostThread current = process.scheduler.current();
    if (current != null) {
      watch(current);
    }
  }

  /** Finishes the last access, whose instruction has run by now. */
  void settle() {
    if (stale != null) {
      process.interleaving.settle();
      stale.settle();
    }
  }

  /** Takes an access of the running thread, before it is made. Called outside the simulation. */
  void access(HostThread thread, @Nullable Object target, int index, int number) {
    settle();
    Site site = Site.of(number);
    thread.inCaches = 0;
    if (site.kind() != Site.Kind.BIRTH) {
      offerSwitch(thread, target, site, Site.weightOf(number) > 0);
    }
    if (detector == null || target == null || thread.logging > 0) {
      return;
    }
    if (site.kind() == Site.Kind.VOLATILE_READ || site.kind() == Site.Kind.VOLATILE_WRITE) {
      order(
          detector,
          thread,
          target,
          Fields.orderKey(target, Fields.offset(target, site)),
          site.writes() ? Bridge.RELEASE : Bridge.ACQUIRE);
    }
    if (thread.unscheduled == 0) {
      threadsInWindow += thread.clock == null ? 1 : 0;
      analyse(detector, thread, target, index, site);
      if (!windows.spend() || threadsInWindow > MOST_THREADS) {
        close();
      }
    }
  }

  private void offerSwitch(HostThread thread, @Nullable Object target, Site site, boolean weighs) {
    Scheduler scheduler = process.scheduler;
    if (thread.unscheduled > 0) {
      scheduler.point(thread, weighs, Interest.NONE);
      scheduler.pointInInitializer(thread);
      return;
    }
    Interest interest =
        races.steersTo(site, isOpen())
            ? Interest.RACE
            : isOpen() && (weighs || switchesBlindly) ? Interest.SHARED : Interest.NONE;
    if (interest == Interest.RACE && !thread.seemsEndless) {
      openIfAffordable(true);
    }
    boolean isCall = site.kind() == Site.Kind.QUERY || site.kind() == Site.Kind.UPDATE;
    boolean counts = process.decisions.areSubmitted() && !thread.seemsEndless;
    Object container =
        isCall && target != null && (interest != Interest.NONE || counts)
            ? Containers.behind(target, site.member())
            : null;
    thread.site = site;
    if (interest != Interest.NONE) {
      thread.target = container != null ? container : target;
    }
    thread.accesses += counts ? 1 : 0;
    scheduler.point(thread, weighs, interest);
    thread.target = null;
    if (container != null) {
      thread.entered = container;
      thread.enteredAt = thread.work;
      thread.interestInside = interest;
    }
  }

  /** Takes a write inside the container that the running thread has called. */
  void accessInside(HostThread thread) {
    process.scheduler.charge(thread);
    // After any other call, which may not have been reported, this is no longer that call.
    if (thread.work != thread.enteredAt) {
      thread.entered = null;
    } else if (thread.unscheduled == 0 && !thread.seemsEndless) {
      settle();
      thread.accesses++;
      thread.target = thread.interestInside == Interest.NONE ? null : thread.entered;
      process.scheduler.point(thread, false, thread.interestInside);
      thread.target = null;
    }
  }

  private void analyse(RaceDetector open, HostThread thread, Object target, int index, Site site) {
    switch (site.kind()) {
      case BIRTH -> open.born(clockOf(open, thread), target, site);
      case READ, WRITE ->
          accessField(open, thread, open.location(target, Fields.offset(target, site)), site);
      case ELEMENT_READ, ELEMENT_WRITE ->
          accessPlainly(
              open, thread, open.location(target, Math.max(0, index)), site, site.writes());
      case QUERY, UPDATE -> {
        Object container = Containers.behind(target, site.member());
        if (container != null) {
          accessPlainly(
              open,
              thread,
              open.location(container, Location.CONTENTS),
              site,
              site.writes() || Containers.changesOnQuery(container, site.member()));
        } else if (process.interleaving.isOn()) {
          process.interleaving.add(thread, site, open.location(target, Location.VOLATILES), true);
        }
      }
      case LOCK, VOLATILE_READ, VOLATILE_WRITE -> {
        if (process.interleaving.isOn()) {
          boolean locks = site.kind() == Site.Kind.LOCK;
          process.interleaving.add(
              thread,
              site,
              open.location(target, locks ? Location.MONITOR : Fields.offset(target, site)),
              locks || site.writes());
        }
      }
    }
  }

  private void accessPlainly(
      RaceDetector open, HostThread thread, Location location, Site site, boolean writes) {
    note(open, thread, location, site, writes);
    process.interleaving.add(thread, site, location, writes);
  }

  private Access note(
      RaceDetector open, HostThread thread, Location location, Site site, boolean writes) {
    ThreadClock clock = clockOf(open, thread);
    Access rival = open.rival(clock, location, writes);
    if (rival != null && !open.isWithMaker(clock, location, rival)) {
      races.found(thread, site, location, rival);
    }
    Access access = writes ? open.write(clock, location, site) : open.read(clock, location, site);
    races.keepStack(access);
    return access;
  }

  private void accessField(RaceDetector open, HostThread thread, Location field, Site site) {
    StaleReads reads = requireNonNull(stale);
    long staleness =
        site.writes() ? 0 : staleness(reads, thread, clockOf(open, thread), field, site);
    Access access = note(open, thread, field, site, site.writes());
    if (site.writes()) {
      reads.beforeWrite(field);
    } else if (staleness == 0) {
      reads.makeFresh(access, field);
    } else {
      reads.makeStale(access, field, staleness == FOR_GOOD);
      process.interleaving.readStale(thread, site, field);
      return;
    }
    process.interleaving.add(thread, site, field, site.writes());
  }

  /**
   * A library is held to what compilers and processors do, and the user's code to all that Java
   * allows.
   */
  private long staleness(
      StaleReads reads, HostThread thread, ThreadClock clock, Location field, Site site) {
    Access write = field.lastWrite();
    if (write == null
        || clock.follows(write)
        || !reads.isAllowed(clock, field, process.host.code.isOwn(site.frame()))) {
      return 0;
    } else if (reads.persists(clock, field)) {
      windows.extend();
      Optional.ofNullable(process.timeLimit).ifPresent(limit -> limit.readStale(thread, site));
      thread.budget -= thread.seemsEndless ? STALE_LOOP_COST : 0;
      return FOR_GOOD;
    }
    long proposed =
        readsStale && random.nextBoolean() ? (random.nextInt(4) == 0 ? ONCE : FOR_GOOD) : 0;
    long chosen = process.decisions.decide(thread, ScheduleDecisions.Purpose.STALE, proposed);
    if (chosen != 0) {
      process.scheduler.mix(-1 - chosen);
    }
    return chosen;
  }

  // Happens-before edges

  /** Takes an operation of the JDK on a volatile field or element, or a fence. */
  void synchronize(HostThread thread, @Nullable Object target, long offset, int order) {
    RaceDetector open = detector;
    if (open == null || thread.inCaches > 0 || thread.logging > 0) {
      return;
    }
    SimulatedThread inside = Bridge.leave();
    settle();
    if ((order & Bridge.FENCE) != 0) {
      fence(open, thread, order);
    } else if (target == null) {
      // Memory outside the heap is one location.
      order(open, thread, this, Location.VOLATILES, order);
    } else {
      order(open, thread, target, Fields.orderKey(target, offset), order);
    }
    Bridge.enter(inside);
  }

  /** Has a thread acquire, release or both, by the bits of {@link Bridge#ACQUIRE}. */
  void order(HostThread thread, Object object, long key, int order) {
    RaceDetector open = detector;
    if (open != null && thread.logging == 0) {
      SimulatedThread inside = Bridge.leave();
      order(open, thread, object, key, order);
      Bridge.enter(inside);
    }
  }

  private static void order(
      RaceDetector open, HostThread thread, Object object, long key, int order) {
    ThreadClock clock = clockOf(open, thread);
    if ((order & Bridge.ACQUIRE) != 0) {
      open.acquire(clock, object, key);
    }
    if ((order & Bridge.RELEASE) != 0) {
      open.release(clock, object, key);
      open.waited(clock);
    }
  }

  /** Which plain accesses a fence pairs with is not known, so it orders against every thread. */
  private void fence(RaceDetector open, HostThread thread, int order) {
    ThreadClock clock = clockOf(open, thread);
    if ((order & Bridge.ACQUIRE) != 0) {
      open.threads().forEach(other -> open.order(other, clock));
    }
    if ((order & Bridge.RELEASE) != 0) {
      process.threads.forEach(other -> open.order(clock, clockOf(open, other)));
    }
    open.waited(clock);
  }

  /** Orders what one thread has done before what another will, as when it starts or wakes it. */
  void handOver(HostThread from, HostThread to) {
    RaceDetector open = detector;
    if (open != null && from.logging == 0) {
      open.order(clockOf(open, from), clockOf(open, to));
    }
  }

  void threadStarted() {
    windows.threadStarted();
  }

  /** Notes that a thread has blocked. */
  void waited(HostThread thread) {
    if (detector != null) {
      detector.waited(clockOf(detector, thread));
    }
  }

  private static ThreadClock clockOf(RaceDetector open, HostThread thread) {
    if (thread.clock == null) {
      thread.clock = open.add(thread.thread);
    }
    return thread.clock;
  }
}
