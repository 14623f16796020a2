package dev.orrery;

import dev.orrery.internal.api.FaultTerms;
import dev.orrery.internal.api.HasTerms;
import dev.orrery.internal.api.StandardFault;
import java.time.Duration;
import java.util.EnumSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kind of fault that a system {@link World#allow allows}. Each run of a simulation draws which of
 * the allowed kinds are on, and how hard they strike. Loss, duplication and delay belong to the
 * {@link Link}. Instances are immutable.
 *
 * <p>This allows partitions and pauses anywhere, and restarts of one host:
 *
 * <pre>{@code
 * world.allow(Fault.partition(), Fault.pause(), Fault.restart().on(shop));
 * }</pre>
 */
public final class Fault extends HasTerms<FaultTerms<NodeId>> {

  /** The kinds that are over at once, or never. */
  private static final Set<StandardFault> NOT_LASTING =
      EnumSet.of(
          StandardFault.CRASH,
          StandardFault.CLOCK_STEP,
          StandardFault.DISK_ERROR,
          StandardFault.SYNC_FAILURE,
          StandardFault.BIT_FLIP,
          StandardFault.BUGGIFY,
          StandardFault.LOST_FOR_GOOD);

  private final FaultTerms<NodeId> terms;

  private Fault(FaultTerms<NodeId> terms) {
    super(terms);
    this.terms = terms;
  }

  private static Fault of(StandardFault kind, long size) {
    return new Fault(
        new FaultTerms<>(kind, null, Duration.ZERO, null, size, OptionalInt.empty(), null, null));
  }

  /** Cuts links for a while: around one node, in a split, one way only, or leaving a bridge. */
  public static Fault partition() {
    return of(StandardFault.PARTITION, 0);
  }

  /** Holds the traffic of some links for a while, and then releases it. */
  public static Fault clog() {
    return of(StandardFault.CLOG, 0);
  }

  /**
   * Closes the connection of a FIFO link and reopens it later. Both ends are told. Between two
   * hosts it resets every TCP connection.
   */
  public static Fault disconnect() {
    return of(StandardFault.DISCONNECT, 0);
  }

  /**
   * Makes a host's look-ups of names fail, or hang until they time out, for a while. Its own name,
   * {@code localhost} and what its JDK has cached still work.
   */
  public static Fault nameFailure() {
    return of(StandardFault.NAME_FAILURE, 0);
  }

  /**
   * Kills a host and starts it again under its name at a new address, as happens to a pod. Its disk
   * keeps every write. Nothing answers at the old address.
   */
  public static Fault addressChange() {
    return of(StandardFault.ADDRESS_CHANGE, 0);
  }

  /** Crashes a node, possibly inside a handler, and starts it again. Its disk keeps every write. */
  public static Fault restart() {
    return of(StandardFault.RESTART, 0);
  }

  /**
   * Stops a node gracefully and starts it again, as a deployment does. A host gets SIGTERM, runs
   * its shutdown hooks, and is killed if it has not gone within 30 s.
   */
  public static Fault stop() {
    return of(StandardFault.STOP, 0);
  }

  /** Crashes a node, which stays down for the rest of the run. */
  public static Fault crash() {
    return of(StandardFault.CRASH, 0);
  }

  /** Like {@link #restart()}, but the disk keeps only what was synced, and perhaps more. */
  public static Fault powerLoss() {
    return of(StandardFault.POWER_LOSS, 0);
  }

  /** Stops a node for a while, as a long collection would. Its clocks go on. */
  public static Fault pause() {
    return of(StandardFault.PAUSE, 0);
  }

  /** Keeps a node's timers from firing for a while, as a starved scheduler would. */
  public static Fault lateTimers() {
    return of(StandardFault.LATE_TIMERS, 0);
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
    return of(StandardFault.CLOCK_STEP, largest.toNanos());
  }

  /** Makes both of a node's clocks run fast or slow, by up to this share (0.01 is one percent). */
  public static Fault clockDrift(double largest) {
    if (!(largest >= 1e-6 && largest < 1)) {
      throw new IllegalArgumentException("a drift lies between 0.000001 and 1, got " + largest);
    }
    return of(StandardFault.CLOCK_DRIFT, Math.round(largest * 1e6));
  }

  /** Makes writes that would grow a file fail for a while, possibly part-way through. */
  public static Fault diskFull() {
    return of(StandardFault.DISK_FULL, 0);
  }

  /**
   * Makes each sync of a host, and in half of these faults each write too, block its thread for up
   * to 30 s while the other threads go on. A call that still waits when the fault ends returns
   * then.
   */
  public static Fault slowDisk() {
    return of(StandardFault.SLOW_DISK, 0);
  }

  /** Makes a node's next read or write fail. */
  public static Fault diskError() {
    return of(StandardFault.DISK_ERROR, 0);
  }

  /** Makes a node's next sync fail. As on Linux, a later sync does not save those writes. */
  public static Fault syncFailure() {
    return of(StandardFault.SYNC_FAILURE, 0);
  }

  /** Flips one stored bit. */
  public static Fault bitFlip() {
    return of(StandardFault.BIT_FLIP, 0);
  }

  /** Lets {@link Context#buggify} points misbehave. */
  public static Fault buggify() {
    return of(StandardFault.BUGGIFY, 0);
  }

  /**
   * In some runs only a majority of the nodes it is {@link #on} heals, and the rest stay cut off.
   * An {@code eventually} property should then ask about {@link NodeGroup#survivors()}.
   */
  public static Fault lostForGood() {
    return of(StandardFault.LOST_FOR_GOOD, 0);
  }

  /** This fault, striking only these nodes, or for a network fault only links that touch them. */
  public Fault on(Addresses nodes) {
    requireFirst(terms.on(), "on", "name all the nodes in one call, as in on(a, b)");
    FaultTerms<NodeId> t = terms;
    return new Fault(
        new FaultTerms<>(
            t.kind(),
            nodes.ids(),
            t.shortest(),
            t.longest(),
            t.size(),
            t.atMost(),
            t.after(),
            t.when()));
  }

  /** The same for several nodes or groups. */
  public Fault on(Addresses... nodes) {
    return on(Addresses.of(nodes));
  }

  /** This fault, lasting for a time in this range. By default it can last until faults stop. */
  public Fault lasting(Duration shortest, Duration longest) {
    if (shortest.isNegative() || shortest.compareTo(longest) > 0) {
      throw new IllegalArgumentException("bad range: " + shortest + " to " + longest);
    }
    require(!NOT_LASTING.contains(terms.kind()), "lasting");
    FaultTerms<NodeId> t = terms;
    return new Fault(
        new FaultTerms<>(
            t.kind(), t.on(), shortest, longest, t.size(), t.atMost(), t.after(), t.when()));
  }

  /**
   * This fault, at most so many times in a run. An exhaustive search assumes once. For it a
   * partition is the loss of one message, and it assumes any number of those.
   */
  public Fault atMost(int times) {
    if (times < 0) {
      throw new IllegalArgumentException("a count cannot be negative, got " + times);
    }
    FaultTerms<NodeId> t = terms;
    OptionalInt bound = OptionalInt.of(times);
    return new Fault(
        new FaultTerms<>(
            t.kind(), t.on(), t.shortest(), t.longest(), t.size(), bound, t.after(), t.when()));
  }

  /** This fault, striking the receiver straight after a message of this type is delivered. */
  public Fault after(Class<?> message) {
    require(
        terms.kind() != StandardFault.BUGGIFY && terms.kind() != StandardFault.LOST_FOR_GOOD,
        "after");
    requireFirst(terms.after(), "after", "allow one fault for each type of message");
    FaultTerms<NodeId> t = terms;
    return new Fault(
        new FaultTerms<>(
            t.kind(), t.on(), t.shortest(), t.longest(), t.size(), t.atMost(), message, t.when()));
  }

  /**
   * This fault, striking a node only if a condition holds for it at that moment. A simulation then
   * crashes the node between its handlers, and not inside one.
   */
  public Fault when(Predicate<NodeId> condition) {
    requireFirst(terms.when(), "when", "join the conditions in one call");
    FaultTerms<NodeId> t = terms;
    return new Fault(
        new FaultTerms<>(
            t.kind(),
            t.on(),
            t.shortest(),
            t.longest(),
            t.size(),
            t.atMost(),
            t.after(),
            condition));
  }

  private static <T> void requireFirst(@Nullable T earlier, String method, String advice) {
    if (earlier != null) {
      throw new IllegalArgumentException(
          "a second " + method + "(...) would undo the first; " + advice);
    }
  }

  private void require(boolean applies, String method) {
    if (!applies) {
      String kind = terms.kind().label();
      throw new IllegalArgumentException(
          method + "(...) would do nothing to a " + kind + " fault; leave it out");
    }
  }
}
