package dev.orrery.protocols;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link Snapshots} layer, which all nodes of a system share. Instances are
 * immutable.
 *
 * @param <S> a node's state
 * @param <M> the messages
 */
public final class SnapshotSettings<S, M> {
  final Topology topology;
  final SnapshotStore<S, M> store;
  final @Nullable Duration timeout;
  final int keep;
  final @Nullable String transition;
  final @Nullable Snapshot<S, M> origin;

  private SnapshotSettings(
      Topology topology,
      SnapshotStore<S, M> store,
      @Nullable Duration timeout,
      int keep,
      @Nullable String transition,
      @Nullable Snapshot<S, M> origin) {
    this.topology = topology;
    this.store = store;
    this.timeout = timeout;
    this.keep = keep;
    this.transition = transition;
    this.origin = origin;
  }

  /** Settings with a time-out of 30 s, which keep every snapshot. */
  public static <S, M> SnapshotSettings<S, M> of(Topology topology, SnapshotStore<S, M> store) {
    return new SnapshotSettings<>(
        topology, store, Duration.ofSeconds(30), Integer.MAX_VALUE, null, null);
  }

  /** Sets how long a node works on one snapshot before it gives up. */
  public SnapshotSettings<S, M> timeout(Duration timeout) {
    if (timeout.compareTo(Duration.ZERO) <= 0) {
      throw new IllegalArgumentException("a time-out must be positive, got " + timeout);
    }
    return new SnapshotSettings<>(topology, store, timeout, keep, transition, origin);
  }

  /** Sets no timers, which keeps an exhaustive search small. */
  public SnapshotSettings<S, M> withoutTimeout() {
    return new SnapshotSettings<>(topology, store, null, keep, transition, origin);
  }

  /** Keeps only this many of each initiator's newest snapshots. */
  public SnapshotSettings<S, M> keeping(int newest) {
    if (newest < 1) {
      throw new IllegalArgumentException("keep at least one snapshot, not " + newest);
    }
    return new SnapshotSettings<>(topology, store, timeout, newest, transition, origin);
  }

  /** Names in the logs the class with which the verifier replays states: its {@code Transition}. */
  public SnapshotSettings<S, M> transition(String className) {
    return new SnapshotSettings<>(topology, store, timeout, keep, className, origin);
  }

  /**
   * Starts from a snapshot: each node gets its recorded state, and then the messages that were in
   * flight to it. Stop all nodes first, and start them all from the same snapshot.
   *
   * @throws IllegalArgumentException if it was taken on another topology
   */
  public SnapshotSettings<S, M> resumingFrom(Snapshot<S, M> snapshot) {
    boolean fits =
        snapshot.parts().keySet().equals(Set.copyOf(topology.nodes()))
            && snapshot.parts().entrySet().stream()
                .allMatch(
                    part ->
                        part.getValue()
                            .inFlight()
                            .keySet()
                            .equals(Set.copyOf(topology.incoming(part.getKey()))));
    if (!fits) {
      throw new IllegalArgumentException(
          "snapshot " + snapshot.id() + " has other nodes or channels than this topology");
    }
    return new SnapshotSettings<>(topology, store, timeout, keep, transition, snapshot);
  }

  @Nullable SnapshotId originId() {
    return origin == null ? null : origin.id();
  }
}
