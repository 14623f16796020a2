package dev.orrery.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.util.events.NodeLog;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The events that the snapshot protocol logs, in an order in which no message arrives unsent. */
final class SnapshotLog {
  private static final int LONGEST_TEXT = 400;

  /** What happens to a node. */
  enum Kind {
    BEGAN,
    SENT,
    RECEIVED,
    CUT,
    RECORDED
  }

  /**
   * One event.
   *
   * @param peer the other end of its channel
   * @param key a message's identity, or a snapshot's name
   * @param texts the message, the state or the messages recorded
   */
  record Event(String node, Kind kind, String peer, String key, String type, List<String> texts) {}

  private final Map<String, Long> lives = new HashMap<>();
  private final List<Event> events = new ArrayList<>();

  private SnapshotLog() {}

  static List<Event> of(Trace trace) {
    SnapshotLog log = new SnapshotLog();
    trace.entries().stream()
        .flatMap(entry -> entry.events().stream())
        .forEach(event -> log.add(event.node(), event.type(), event.value()));
    return log.events;
  }

  static List<Event> in(Path directory) {
    SnapshotLog log = new SnapshotLog();
    for (NodeLog file : NodeLog.in(directory)) {
      if (!file.node().isEmpty()) {
        file.read((type, value) -> log.add(file.node(), type, value));
      }
    }
    return interleaved(log.events);
  }

  private void add(String node, String type, JsonNode value) {
    String from = value.path("from").asText();
    String snapshot = value.path("snapshot").asText();
    switch (type) {
      case "SnapshotsBegan" -> {
        lives.put(node, value.path("life").asLong());
        add(node, Kind.BEGAN, "", "", value.path("state"));
      }
      case "ChannelSent" -> {
        String to = value.path("to").asText();
        String key = key(node, lives.getOrDefault(node, 0L), to, value);
        add(node, Kind.SENT, to, key, value.path("message"));
      }
      case "ChannelReceived" -> {
        String key = key(from, value.path("life").asLong(), node, value);
        add(node, Kind.RECEIVED, from, key, value.path("message"));
      }
      case "CutTaken" -> add(node, Kind.CUT, "", snapshot, value.path("state"));
      case "ChannelRecorded" -> {
        List<String> texts = value.path("messages").valueStream().map(SnapshotLog::text).toList();
        events.add(new Event(node, Kind.RECORDED, from, snapshot, "", texts));
      }
      default -> {}
    }
  }

  private void add(String node, Kind kind, String peer, String key, JsonNode content) {
    String type = content.path("@type").asText("message");
    events.add(new Event(node, kind, peer, key, type, List.of(text(content))));
  }

  private static String key(String from, long life, String to, JsonNode value) {
    return from + "\n" + life + "\n" + to + "\n" + value.path("number").asLong();
  }

  /** A value as traces show one. */
  private static String text(JsonNode value) {
    if (!value.isObject()) {
      return Text.clip(value.toString(), LONGEST_TEXT);
    }
    String fields =
        value
            .propertyStream()
            .filter(field -> !field.getKey().equals("@type"))
            .map(field -> field.getKey() + "=" + text(field.getValue()))
            .collect(joining(", ", "[", "]"));
    return Text.clip(value.path("@type").asText() + fields, LONGEST_TEXT);
  }

  /**
   * Separate logs share no clock. Nodes take turns, and one waits for the sending of a message or a
   * marker that it is about to receive, unless the logs are so damaged that all would wait.
   */
  private static List<Event> interleaved(List<Event> events) {
    Map<String, Deque<Event>> byNode = new LinkedHashMap<>();
    Set<String> toCome = new HashSet<>();
    for (Event event : events) {
      byNode.computeIfAbsent(event.node, node -> new ArrayDeque<>()).add(event);
      toCome.add(gives(event));
    }
    toCome.remove("");
    List<Event> order = new ArrayList<>();
    boolean stuck = false;
    while (order.size() < events.size()) {
      int before = order.size();
      for (Deque<Event> queue : byNode.values()) {
        if (!queue.isEmpty() && (stuck || !toCome.contains(needs(queue.getFirst())))) {
          toCome.remove(gives(queue.getFirst()));
          order.add(queue.removeFirst());
          stuck = false;
        }
      }
      stuck = order.size() == before;
    }
    return order;
  }

  private static String gives(Event event) {
    return switch (event.kind) {
      case SENT -> event.key;
      case CUT -> event.node + "\n" + event.key;
      case BEGAN, RECEIVED, RECORDED -> "";
    };
  }

  private static String needs(Event event) {
    return switch (event.kind) {
      case RECEIVED -> event.key;
      case RECORDED -> event.peer + "\n" + event.key;
      case BEGAN, SENT, CUT -> "";
    };
  }
}
