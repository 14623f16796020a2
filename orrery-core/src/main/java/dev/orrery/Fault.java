package dev.orrery;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kind of fault that a system {@link World#allow allows}. Each run of a simulation draws which of
 * the allowed kinds are on, and how hard they strike. Loss, duplication and delay belong to the
 * {@link Link}. Instances are immutable.
 */
public final class Fault {
  /** The kinds, one for each factory method. */
  public enum Kind {
    PARTITION,
    CLOG,
    DISCONNECT,
    RESTART,
    CRASH,
    POWER_LOSS,
    PAUSE,
    LATE_TIMERS,
    CLOCK_STEP,
    CLOCK_DRIFT,
    DISK_FULL,
    DISK_ERROR,
    SYNC_FAILURE,
    BIT_FLIP,
    BUGGIFY,
    LOST_FOR_GOOD,
    STOP
  }

  /** All that has been said about a fault, for drivers to read. */
  public sealed interface Terms {
    /** What it does. */
    Kind kind();

    /** The nodes it may strike, or null for all. */
    @Nullable List<NodeId> on();

    /** The least time it lasts. */
    Duration shortest();

    /** The most time it lasts, or null for no limit. */
    @Nullable Duration longest();

    /** The largest clock step in nanoseconds, or drift in parts per million. */
    long size();

    /** The most times that it strikes in a run. */
    OptionalInt atMost();

    /** The type of message whose delivery it must directly follow, if any. */
    @Nullable Class<?> after();

    /** What must hold of a node for it to be struck, if anything. */
    @Nullable Predicate<NodeId> when();
  }

  // Private, so that a term can be added without breaking anyone.
  private record Said(
      Kind kind,
      @Nullable List<NodeId> on,
      Duration shortest,
      @Nullable Duration longest,
      long size,
      OptionalInt atMost,
      @Nullable Class<?> after,
      @Nullable Predicate<NodeId> when)
      implements Terms {}

  /** The kinds that are over at once, or never. */
  private static final Set<Kind> NOT_LASTING =
      EnumSet.of(
          Kind.CRASH,
          Kind.CLOCK_STEP,
          Kind.DISK_ERROR,
          Kind.SYNC_FAILURE,
          Kind.BIT_FLIP,
          Kind.BUGGIFY,
          Kind.LOST_FOR_GOOD);

  private final Said terms;

  private Fault(Said terms) {
    this.terms = terms;
  }

  private static Fault of(Kind kind, long size) {
    return new Fault(
        new Said(kind, null, Duration.ZERO, null, size, OptionalInt.empty(), null, null));
  }

  /** Cuts links for a while: around one node, in a split, one way only, or leaving a bridge. */
  public static Fault partition() {
    return of(Kind.PARTITION, 0);
  }

  /** Holds the traffic of some links for a while, and then releases it. */
  public static Fault clog() {
    return of(Kind.CLOG, 0);
  }

  /**
   * Closes the connection of a FIFO link and reopens it later. Both ends are told. Between two
   * hosts it resets every TCP connection.
   */
  public static Fault disconnect() {
    return of(Kind.DISCONNECT, 0);
  }

  /** Crashes a node, possibly inside a handler, and starts it again. Its disk keeps every write. */
  public static Fault restart() {
    return of(Kind.RESTART, 0);
  }

  /**
   * Stops a node gracefully and starts it again, as a deployment does. A host gets SIGTERM, runs
   * its shutdown hooks, and is killed if it has not gone within 30 s.
   */
  public static Fault stop() {
    return of(Kind.STOP, 0);
  }

  /** Crashes a node, which stays down for the rest of the run. */
  public static Fault crash() {
    return of(Kind.CRASH, 0);
  }

  /** Like {@link #restart()}, but the disk keeps only what was synced, and perhaps more. */
  public static Fault powerLoss() {
    return of(Kind.POWER_LOSS, 0);
  }

  /** Stops a node for a while, as a long collection would. Its clocks go on. */
  public static Fault pause() {
    return of(Kind.PAUSE, 0);
  }

  /** Keeps a node's timers from firing for a while, as a starved scheduler would. */
  public static Fault lateTimers() {
    return of(Kind.LATE_TIMERS, 0);
  }

  /** Steps a node's wall clock either way, by up to a minute. */
  public static Fault clockStep() {
    return clockStep(Duration.ofMinutes(1));
  }

  /** Steps a node's wall clock either way, by up to this much. */
  public static Fault clockStep(Duration largest) {
    if (largest.isNegative() || largest.isZero()) {
      throw new IllegalArgumentException("the largest step must be positive, got " + largest);
    }
    return of(Kind.CLOCK_STEP, largest.toNanos());
  }

  /** Makes both of a node's clocks run fast or slow, by up to this share (0.01 is one percent). */
  public static Fault clockDrift(double largest) {
    if (!(largest >= 1e-6 && largest < 1)) {
      throw new IllegalArgumentException("a drift lies between 0.000001 and 1, got " + largest);
    }
    return of(Kind.CLOCK_DRIFT, Math.round(largest * 1e6));
  }

  /** Makes writes that would grow a file fail for a while, possibly part-way through. */
  public static Fault diskFull() {
    return of(Kind.DISK_FULL, 0);
  }

  /** Makes a node's next read or write fail. */
  public static Fault diskError() {
    return of(Kind.DISK_ERROR, 0);
  }

  /** Makes a node's next sync fail. As on Linux, a later sync does not save those writes. */
  public static Fault syncFailure() {
    return of(Kind.SYNC_FAILURE, 0);
  }

  /** Flips one stored bit. */
  public static Fault bitFlip() {
    return of(Kind.BIT_FLIP, 0);
  }

  /** Lets {@link Context#buggify} points misbehave. */
  public static Fault buggify() {
    return of(Kind.BUGGIFY, 0);
  }

  /**
   * In some runs only a majority of the nodes it is {@link #on} heals, and the rest stay cut off.
   * An {@code eventually} property should then ask about {@link NodeGroup#survivors()}.
   */
  public static Fault lostForGood() {
    return of(Kind.LOST_FOR_GOOD, 0);
  }

  /** This fault, striking only these nodes, or for a network fault only links that touch them. */
  public Fault on(Addresses nodes) {
    Said t = terms;
    return new Fault(
        new Said(t.kind, nodes.ids(), t.shortest, t.longest, t.size, t.atMost, t.after, t.when));
  }

  /** This fault, lasting for a time in this range. By default it can last until faults stop. */
  public Fault lasting(Duration shortest, Duration longest) {
    if (shortest.isNegative() || shortest.compareTo(longest) > 0) {
      throw new IllegalArgumentException("bad range: " + shortest + " to " + longest);
    }
    require(!NOT_LASTING.contains(terms.kind), "lasting");
    Said t = terms;
    return new Fault(new Said(t.kind, t.on, shortest, longest, t.size, t.atMost, t.after, t.when));
  }

  /**
   * This fault, at most so many times in a run. An exhaustive search assumes once. For it a
   * partition is the loss of one message, and it assumes any number of those.
   */
  public Fault atMost(int times) {
    if (times < 0) {
      throw new IllegalArgumentException("a count cannot be negative, got " + times);
    }
    Said t = terms;
    OptionalInt bound = OptionalInt.of(times);
    return new Fault(new Said(t.kind, t.on, t.shortest, t.longest, t.size, bound, t.after, t.when));
  }

  /** This fault, striking the receiver straight after a message of this type is delivered. */
  public Fault after(Class<?> message) {
    require(terms.kind != Kind.BUGGIFY && terms.kind != Kind.LOST_FOR_GOOD, "after");
    Said t = terms;
    return new Fault(
        new Said(t.kind, t.on, t.shortest, t.longest, t.size, t.atMost, message, t.when));
  }

  /**
   * This fault, striking a node only if a condition holds for it at that moment. A simulation then
   * crashes the node between its handlers, and not inside one.
   */
  public Fault when(Predicate<NodeId> condition) {
    Said t = terms;
    return new Fault(
        new Said(t.kind, t.on, t.shortest, t.longest, t.size, t.atMost, t.after, condition));
  }

  /** All that has been said about this fault. */
  public Terms terms() {
    return terms;
  }

  private void require(boolean applies, String method) {
    if (!applies) {
      String kind = terms.kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
      throw new IllegalArgumentException(
          method + "(...) would do nothing to a " + kind + " fault; leave it out");
    }
  }
}
