package dev.orrery.check.cut;

import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the events of nodes that pass numbers to each other and keep a sum, with no protocol. */
final class Logs {
  record SnapshotsBegan(
      int version,
      int life,
      List<String> nodes,
      List<String> incoming,
      List<String> outgoing,
      @Nullable String transition,
      @Nullable String resumedFrom,
      int state,
      Map<String, List<Integer>> inFlight) {}

  record ChannelSent(String to, int number, int message) {}

  record ChannelReceived(String from, int life, int number, int message) {}

  record ChannelRedelivered(String from, int message) {}

  record CutTaken(String snapshot, int state) {}

  record ChannelRecorded(String snapshot, String from, int life, List<Integer> messages) {}

  record Part(int state, Map<String, List<Integer>> inFlight) {}

  record SnapshotCompleted(String snapshot, Map<String, Part> parts) {}

  record SnapshotAbandoned(String snapshot, String reason) {}

  static final class Sum implements Transition<Integer, Integer> {
    private static final Codec<Integer> NUMBERS = Codec.of(Integer.class);

    @Override
    public Codec<Integer> states() {
      return NUMBERS;
    }

    @Override
    public Codec<Integer> messages() {
      return NUMBERS;
    }

    @Override
    public Integer sent(Integer sum, NodeId to, Integer amount) {
      return sum - amount;
    }

    @Override
    public Integer received(Integer sum, NodeId from, Integer amount) {
      return sum + amount;
    }
  }

  static final String SNAPSHOT = "s";

  final List<String> nodes;
  private final Map<String, List<Record>> byNode = new TreeMap<>();
  private final Map<String, Integer> sums = new HashMap<>();
  private final Map<String, Part> parts = new TreeMap<>();

  Logs(@Nullable String transition, String... names) {
    nodes = List.of(names);
    for (String node : nodes) {
      byNode.put(node, new ArrayList<>());
      add(
          node,
          new SnapshotsBegan(
              1, 1, nodes, others(node), others(node), transition, null, 0, Map.of()));
    }
  }

  List<String> others(String node) {
    return nodes.stream().filter(other -> !other.equals(node)).toList();
  }

  List<Record> of(String node) {
    return byNode.get(node);
  }

  Logs add(String node, Record event) {
    of(node).add(event);
    return this;
  }

  Logs send(String from, String to, int number, int amount) {
    sums.merge(from, -amount, Integer::sum);
    return add(from, new ChannelSent(to, number, amount));
  }

  Logs receive(String from, String to, int number, int amount) {
    sums.merge(to, amount, Integer::sum);
    return add(to, new ChannelReceived(from, 1, number, amount));
  }

  Logs cut(String node) {
    return cut(node, sums.getOrDefault(node, 0));
  }

  Logs cut(String node, int state) {
    parts.put(node, new Part(state, new TreeMap<>()));
    return add(node, new CutTaken(SNAPSHOT, state));
  }

  boolean isCut(String node) {
    return parts.containsKey(node);
  }

  Logs record(String from, String to, Integer... amounts) {
    parts.get(to).inFlight.put(from, List.of(amounts));
    return add(to, new ChannelRecorded(SNAPSHOT, from, 1, List.of(amounts)));
  }

  Logs complete() {
    return add(nodes.get(0), new SnapshotCompleted(SNAPSHOT, parts));
  }

  /** One node's events after another's, so that nothing of the true interleaving is left. */
  Evidence evidence() {
    List<Event> events = new ArrayList<>();
    byNode.forEach(
        (node, records) -> records.forEach(record -> events.add(new Event(node, 0, record))));
    return new Evidence(new History(List.of()), events);
  }
}
