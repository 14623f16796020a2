package dev.orrery.protocols;

import dev.orrery.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The pieces of one snapshot that have reached its initiator. */
final class Assembly {
  /** Even with every character escaped, a piece fits in a datagram. */
  private static final int PIECE_LENGTH = 8000;

  private final Map<NodeId, SortedMap<Integer, String>> arriving = new TreeMap<>();
  private final Map<NodeId, String> parts = new TreeMap<>();

  static <M> List<Signal.Piece<M>> split(SnapshotId id, NodeId node, String text) {
    List<String> stretches = new ArrayList<>();
    int start = 0;
    while (start < text.length()) {
      int end = Math.min(text.length(), start + PIECE_LENGTH);
      if (end < text.length() && Character.isLowSurrogate(text.charAt(end))) {
        end--;
      }
      stretches.add(text.substring(start, end));
      start = end;
    }
    return IntStream.range(0, stretches.size())
        .mapToObj(i -> new Signal.Piece<M>(id, node, i, stretches.size(), stretches.get(i)))
        .toList();
  }

  void add(Signal.Piece<?> piece) {
    SortedMap<Integer, String> stretches =
        arriving.computeIfAbsent(piece.node(), node -> new TreeMap<>());
    stretches.put(piece.index(), piece.text());
    if (stretches.size() == piece.count()) {
      parts.put(piece.node(), String.join("", stretches.values()));
      arriving.remove(piece.node());
    }
  }

  /** The encoded parts that have arrived in full. */
  Map<NodeId, String> parts() {
    return parts;
  }

  List<NodeId> missing(List<NodeId> nodes) {
    return nodes.stream().filter(node -> !parts.containsKey(node)).toList();
  }
}
