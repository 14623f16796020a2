package dev.orrery.examples.microraft.adapter;

import dev.orrery.NodeId;
import io.microraft.RaftEndpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's address, as MicroRaft wants it. */
record Endpoint(NodeId id) implements RaftEndpoint {
  static NodeId idOf(RaftEndpoint endpoint) {
    return ((Endpoint) endpoint).id;
  }

  static List<RaftEndpoint> all(List<NodeId> ids) {
    return ids.stream().<RaftEndpoint>map(Endpoint::new).toList();
  }

  @Override
  public Object getId() {
    return id;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Endpoint that && id.equals(that.id);
  }

  /**
   * MicroRaft sends in the order of hash maps keyed by endpoint. A string's hash is the same on
   * every JVM, which is not promised of a record's.
   */
  @Override
  public int hashCode() {
    return id.name().hashCode();
  }
}
