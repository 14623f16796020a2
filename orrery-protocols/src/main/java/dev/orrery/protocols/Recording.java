package dev.orrery.protocols;

import dev.orrery.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One node's share in one snapshot, from the first marker to the last. */
final class Recording<S, M> {
  /** The incoming channels whose marker has not come, with what they have carried since the cut. */
  private final Map<NodeId, List<M>> open = new TreeMap<>();

  private final Map<NodeId, List<M>> closed = new TreeMap<>();

  /** The markers that came before the cut: each sender, with its life. */
  private final Map<NodeId, Integer> early = new TreeMap<>();

  /** Null until the cut. */
  private @Nullable S state;

  Recording(List<NodeId> incoming) {
    incoming.forEach(from -> open.put(from, new ArrayList<>()));
  }

  boolean isCut() {
    return state != null;
  }

  /** Records the state, and returns the markers that had come by then. */
  Map<NodeId, Integer> cut(S copy) {
    state = copy;
    Map<NodeId, Integer> markers = new TreeMap<>(early);
    early.clear();
    return markers;
  }

  /** Whether what comes next on a channel has to wait for this node's cut. */
  boolean blocks(NodeId from) {
    return early.containsKey(from);
  }

  void record(NodeId from, M message) {
    List<M> log = open.get(from);
    if (state != null && log != null) {
      log.add(message);
    }
  }

  /** Ends a channel's log, and returns it; null if it had ended before. */
  @Nullable List<M> close(NodeId from, int life) {
    List<M> log = open.remove(from);
    if (log != null) {
      closed.put(from, log);
      if (state == null) {
        early.put(from, life);
      }
    }
    return log;
  }

  /** The finished part, or null if it is not finished. */
  Snapshot.@Nullable Part<S, M> part() {
    return state == null || !open.isEmpty() ? null : new Snapshot.Part<>(state, closed);
  }

  String waitsFor() {
    return state == null ? "the end of its critical section" : "a marker from " + open.keySet();
  }
}
