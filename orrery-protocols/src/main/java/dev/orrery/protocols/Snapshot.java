package dev.orrery.protocols;

import dev.orrery.NodeId;
import java.util.List;
import java.util.Map;

/**
 * A whole global state: one that the system could have been in.
 *
 * @param parts what each node recorded
 * @param <S> a node's state
 * @param <M> the messages
 */
public record Snapshot<S, M>(SnapshotId id, Map<NodeId, Part<S, M>> parts) {
  /**
   * What one node recorded.
   *
   * @param inFlight the messages on each of its incoming channels, by sender and oldest first
   */
  public record Part<S, M>(S state, Map<NodeId, List<M>> inFlight) {}

  /** Every node's state. */
  public List<S> states() {
    return parts.values().stream().map(Part::state).toList();
  }

  /** The messages in flight on all channels together. */
  public List<M> inFlight() {
    return parts.values().stream()
        .flatMap(part -> part.inFlight.values().stream())
        .flatMap(List::stream)
        .toList();
  }
}
