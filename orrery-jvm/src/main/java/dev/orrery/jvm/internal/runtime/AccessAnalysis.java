package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.memory.Access;
import dev.orrery.jvm.internal.memory.Containers;
import dev.orrery.jvm.internal.memory.Fields;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.memory.RaceDetector;
import dev.orrery.jvm.internal.memory.Site;
import dev.orrery.jvm.internal.memory.StaleReads;
import dev.orrery.jvm.internal.memory.ThreadClock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The analysis of one window of a life's accesses: it feeds them and their happens-before edges to
 * a detector, passes on the races, and decides which reads are stale. It runs outside the
 * simulation.
 */
final class AccessAnalysis {
  /** What a stale read counts as in a loop that seems endless, which is then soon proved so. */
  private static final int STALE_LOOP_COST = 1_024;

  private static final long ONCE = 1;
  private static final long FOR_GOOD = 2;

  private final HostProcess process;
  private final RaceTracker races;
  private final SamplingWindows windows;
  private final @Nullable Rng chanceOfStaleness;
  private final RaceDetector detector = new RaceDetector();
  private final StaleReads stale = new StaleReads(detector);
  private int threads;

  /**
   * Begins a window.
   *
   * @param chanceOfStaleness null in a life whose reads are all fresh
   */
  AccessAnalysis(
      HostProcess process,
      RaceTracker races,
      SamplingWindows windows,
      @Nullable Rng chanceOfStaleness) {
    this.process = process;
    this.races = races;
    this.windows = windows;
    this.chanceOfStaleness = chanceOfStaleness;
  }

  /** How many threads have begun their part in it with an access. */
  int threads() {
    return threads;
  }

  /** Finishes the last access, whose instruction has run by now. */
  void settle() {
    process.interleaving.settle();
    stale.settle();
  }

  /** Takes an access before it is made. Of unscheduled code only the edges count. */
  void access(HostThread thread, Object target, int index, Site site) {
    if (site.kind() == Site.Kind.VOLATILE_READ || site.kind() == Site.Kind.VOLATILE_WRITE) {
      order(
          thread,
          target,
          Fields.orderKey(target, Fields.offset(target, site)),
          site.writes() ? Bridge.RELEASE : Bridge.ACQUIRE);
    }
    if (thread.unscheduled > 0) {
      return;
    }
    threads += thread.clock == null ? 1 : 0;
    switch (site.kind()) {
      case BIRTH -> detector.born(clockOf(thread), target, site);
      case READ, WRITE ->
          accessField(thread, detector.location(target, Fields.offset(target, site)), site);
      case ELEMENT_READ, ELEMENT_WRITE ->
          accessPlainly(thread, detector.location(target, Math.max(0, index)), site, site.writes());
      case QUERY, UPDATE -> call(thread, target, site);
      case LOCK -> show(thread, site, target, Location.MONITOR, true);
      case VOLATILE_READ, VOLATILE_WRITE ->
          show(thread, site, target, Fields.offset(target, site), site.writes());
    }
  }

  private void call(HostThread thread, Object receiver, Site site) {
    Object container = Containers.behind(receiver, site.member());
    if (container == null) {
      show(thread, site, receiver, Location.VOLATILES, true);
    } else {
      accessPlainly(
          thread,
          detector.location(container, Location.CONTENTS),
          site,
          site.writes() || Containers.changesOnQuery(container, site.member()));
    }
  }

  /** Takes an access that cannot race, and so matters only to a failure's table. */
  private void show(HostThread thread, Site site, Object object, long key, boolean changes) {
    if (process.interleaving.isOn()) {
      process.interleaving.add(thread, site, detector.location(object, key), changes);
    }
  }

  private void accessPlainly(HostThread thread, Location location, Site site, boolean writes) {
    note(thread, location, site, writes);
    process.interleaving.add(thread, site, location, writes);
  }

  private Access note(HostThread thread, Location location, Site site, boolean writes) {
    ThreadClock clock = clockOf(thread);
    Access rival = detector.rival(clock, location, writes);
    if (rival != null && !detector.isWithMaker(clock, location, rival)) {
      races.found(thread, site, location, rival);
    }
    Access access =
        writes ? detector.write(clock, location, site) : detector.read(clock, location, site);
    races.keepStack(access);
    return access;
  }

  private void accessField(HostThread thread, Location field, Site site) {
    long staleness = site.writes() ? 0 : staleness(thread, field, site);
    Access access = note(thread, field, site, site.writes());
    if (site.writes()) {
      stale.beforeWrite(field);
    } else if (staleness == 0) {
      stale.makeFresh(access, field);
    } else {
      stale.makeStale(access, field, staleness == FOR_GOOD);
      process.interleaving.readStale(thread, site, field);
      return;
    }
    process.interleaving.add(thread, site, field, site.writes());
  }

  /**
   * A library is held to what compilers and processors do, and the user's code to all that Java
   * allows.
   */
  private long staleness(HostThread thread, Location field, Site site) {
    ThreadClock clock = clockOf(thread);
    Access write = field.lastWrite();
    if (write == null
        || clock.follows(write)
        || !stale.isAllowed(clock, field, process.host.code.isOwn(site.frame()))) {
      return 0;
    } else if (stale.persists(clock, field)) {
      windows.extend();
      Optional.ofNullable(process.timeLimit).ifPresent(limit -> limit.readStale(thread, site));
      thread.budget -= thread.seemsEndless ? STALE_LOOP_COST : 0;
      return FOR_GOOD;
    }
    Rng random = chanceOfStaleness;
    long proposed =
        random != null && random.nextBoolean() ? (random.nextInt(4) == 0 ? ONCE : FOR_GOOD) : 0;
    long chosen = process.decisions.decide(thread, ScheduleDecisions.Purpose.STALE, proposed);
    if (chosen != 0) {
      process.scheduler.mix(-1 - chosen);
    }
    return chosen;
  }

  /** Has a thread acquire, release or both, by the bits of {@link Bridge#ACQUIRE}. */
  void order(HostThread thread, Object object, long key, int order) {
    ThreadClock clock = clockOf(thread);
    if ((order & Bridge.ACQUIRE) != 0) {
      detector.acquire(clock, object, key);
    }
    if ((order & Bridge.RELEASE) != 0) {
      detector.release(clock, object, key);
      detector.waited(clock);
    }
  }

  /** Which plain accesses a fence pairs with is not known, so it orders against every thread. */
  void fence(HostThread thread, int order) {
    ThreadClock clock = clockOf(thread);
    if ((order & Bridge.ACQUIRE) != 0) {
      detector.threads().forEach(other -> detector.order(other, clock));
    }
    if ((order & Bridge.RELEASE) != 0) {
      process.threads.forEach(other -> detector.order(clock, clockOf(other)));
    }
    detector.waited(clock);
  }

  void handOver(HostThread from, HostThread to) {
    detector.order(clockOf(from), clockOf(to));
  }

  void waited(HostThread thread) {
    detector.waited(clockOf(thread));
  }

  private ThreadClock clockOf(HostThread thread) {
    if (thread.clock == null) {
      thread.clock = detector.add(thread.thread);
    }
    return thread.clock;
  }
}
