package dev.orrery.check.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.check.internal.Texts;
import dev.orrery.internal.util.events.EventReader;
import dev.orrery.internal.util.input.BadLineException;
import dev.orrery.internal.util.input.TextInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Reads event logs, and works out which events must come before which. */
final class EventFiles {
  /** An event with what it says of causality, and the part that its file's header names or zero. */
  private record Line(
      LoggedEvent event,
      long part,
      Map<String, Long> clock,
      List<String> sends,
      List<String> receives) {
    long ownClock() {
      return clock.getOrDefault(event.node(), -1L);
    }

    BadInputException error(String cause) {
      return new BadLineException(event.place(), cause);
    }
  }

  /** The first so many events of a node. */
  private record Prefix(String node, int length) {}

  private final Map<String, List<Line>> byNode = new TreeMap<>();

  /** The file in which each node last logged. */
  private final Map<String, Path> sources = new HashMap<>();

  private final Set<String> scattered = new HashSet<>();
  private final Map<String, Prefix> senders = new HashMap<>();

  /** For each node, how many of its events there are up to each reading of its own clock. */
  private final Map<String, NavigableMap<Long, Integer>> lengthAt = new HashMap<>();

  private EventFiles() {}

  static EventLog read(List<Path> files) {
    EventFiles logs = new EventFiles();
    Set<Path> seen = new HashSet<>();
    for (Path file : files) {
      if (!seen.add(file.toAbsolutePath().normalize())) {
        throw new BadInputException(file + " is given twice");
      }
      TextInput.read(file, input -> logs.add(file, input));
    }
    logs.byNode.forEach(logs::index);
    List<LoggedEvent> events = new ArrayList<>();
    logs.byNode.values().forEach(lines -> lines.forEach(line -> events.add(logs.withCauses(line))));
    requireNoCycle(events);
    return new EventLog(events, false);
  }

  private EventFiles add(Path file, TextInput input) {
    EventReader log = new EventReader(input);
    long events = 0;
    for (ObjectNode record = log.next(); record != null; record = log.next(), events++) {
      ObjectNode header = log.header();
      long part = header == null ? 0 : header.path("part").asLong();
      Line line = parse(record, part, input, file + ":" + log.line());
      String node = line.event.node();
      byNode.computeIfAbsent(node, n -> new ArrayList<>()).add(line);
      Path before = sources.put(node, file);
      if (before != null && !before.equals(file)) {
        scattered.add(node);
      }
    }
    if (log.counted().orElse(events) > events) {
      throw new BadInputException(
          "%s: its last line counts %d events, and it has %d"
              .formatted(file, log.counted().orElseThrow(), events));
    }
    return this;
  }

  private static Line parse(ObjectNode record, long part, TextInput input, String place) {
    JsonNode node = record.path("node");
    JsonNode value = record.path("value");
    Map<String, Long> clock = new TreeMap<>();
    record
        .path("clock")
        .properties()
        .forEach(
            count ->
                clock.put(
                    count.getKey(),
                    count.getValue().isIntegralNumber() ? count.getValue().asLong() : -1));
    if (record.has("clock")
        && (!clock.containsKey(node.asText())
            || clock.values().stream().anyMatch(count -> count < 0))) {
      throw input.error("a clock maps nodes, the event's own among them, to counts");
    }
    LoggedEvent event =
        new LoggedEvent(
            node.asText(), record.get("type").asText(), value, place, true, 0, Map.of());
    return new Line(
        event, part, clock, ids(record.path("sends"), input), ids(record.path("receives"), input));
  }

  private static List<String> ids(JsonNode json, TextInput input) {
    List<String> ids = new ArrayList<>();
    for (JsonNode id : json.isArray() || json.isMissingNode() ? json : List.of(json)) {
      if (!id.isTextual() && !id.isIntegralNumber()) {
        throw input.error(
            "a message's id is text or a whole number, not " + Texts.shortened(id.toString()));
      }
      ids.add(id.asText());
    }
    return ids;
  }

  /** Settles a node's own order. Where it spans files, its clock or their headers give that. */
  private void index(String node, List<Line> lines) {
    if (scattered.contains(node) && lines.stream().allMatch(line -> line.ownClock() >= 0)) {
      lines.sort(Comparator.comparingLong(Line::ownClock));
    } else if (scattered.contains(node) && lines.stream().allMatch(line -> line.part > 0)) {
      lines.sort(Comparator.comparingLong(Line::part));
    }
    NavigableMap<Long, Integer> lengths = new TreeMap<>();
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      if (line.ownClock() >= 0) {
        if (!lengths.isEmpty() && line.ownClock() <= lengths.lastKey()) {
          throw line.error(
              "the clock of " + node + " does not rise: it was " + lengths.lastKey() + " before");
        }
        lengths.put(line.ownClock(), i + 1);
      }
      for (String id : line.sends) {
        Prefix first = senders.putIfAbsent(id, new Prefix(node, i + 1));
        if (first != null && !first.node.equals(node)) {
          throw line.error("the message '" + id + "' is also sent by " + first.node);
        }
      }
    }
    lengthAt.put(node, lengths);
  }

  private LoggedEvent withCauses(Line line) {
    Map<String, Integer> after = new TreeMap<>();
    line.clock.forEach(
        (node, count) -> {
          NavigableMap<Long, Integer> lengths =
              lengthAt.getOrDefault(node, Collections.emptyNavigableMap());
          if (count > 0 && lengths.isEmpty()) {
            throw line.error(
                "the clock counts events of %s, but no event of %s has a clock; is its log missing?"
                    .formatted(node, node));
          }
          Map.Entry<Long, Integer> known = lengths.floorEntry(count);
          if (known != null && !node.equals(line.event.node())) {
            after.put(node, known.getValue());
          }
        });
    for (String id : line.receives) {
      Prefix sender = senders.get(id);
      if (sender == null) {
        throw line.error(
            "no event sends the message '" + id + "'; is a node's log missing or cut short?");
      }
      after.merge(sender.node, sender.length, Math::max);
    }
    return after.isEmpty() ? line.event : line.event.after(after);
  }

  /** Logs that no order fits are broken, and say nothing about the implementation. */
  private static void requireNoCycle(List<LoggedEvent> events) {
    Map<String, List<LoggedEvent>> lanes = new TreeMap<>();
    events.forEach(event -> lanes.computeIfAbsent(event.node(), n -> new ArrayList<>()).add(event));
    Map<String, Integer> taken = new HashMap<>();
    LoggedEvent blocked = null;
    for (boolean moved = true; moved; ) {
      moved = false;
      blocked = null;
      for (Map.Entry<String, List<LoggedEvent>> lane : lanes.entrySet()) {
        for (int i = taken.getOrDefault(lane.getKey(), 0); i < lane.getValue().size(); i++) {
          LoggedEvent next = lane.getValue().get(i);
          if (next.after().entrySet().stream()
              .anyMatch(cause -> taken.getOrDefault(cause.getKey(), 0) < cause.getValue())) {
            blocked = next;
            break;
          }
          taken.put(lane.getKey(), i + 1);
          moved = true;
        }
      }
    }
    if (blocked != null) {
      throw new BadLineException(
          blocked.place(),
          "no order fits the clocks and messages: this event waits on a cycle of causes");
    }
  }
}
