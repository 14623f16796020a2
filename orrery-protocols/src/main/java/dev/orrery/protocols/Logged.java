package dev.orrery.protocols;

import dev.orrery.NodeId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The events that {@link Snapshots} emits. Their names and fields are a published format. */
final class Logged {
  static final int VERSION = 1;

  private Logged() {}

  record SnapshotsBegan<S, M>(
      int version,
      int life,
      List<NodeId> nodes,
      List<NodeId> incoming,
      List<NodeId> outgoing,
      @Nullable String transition,
      @Nullable String resumedFrom,
      S state,
      Map<NodeId, List<M>> inFlight) {}

  record ChannelSent<M>(NodeId to, long number, M message) {}

  record ChannelReceived<M>(NodeId from, int life, long number, M message) {}

  record ChannelRedelivered<M>(NodeId from, M message) {}

  record CutTaken<S>(String snapshot, S state) {}

  record ChannelRecorded<M>(String snapshot, NodeId from, int life, List<M> messages) {}

  record SnapshotCompleted<S, M>(String snapshot, Map<NodeId, Snapshot.Part<S, M>> parts) {}

  record SnapshotAbandoned(String snapshot, String reason) {}
}
