package dev.orrery.internal.util.events;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.internal.util.input.Words;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes one node's {@link NodeLog}. */
public final class EventWriter implements Closeable {

  private final JsonGenerator out;
  private final SerializerProvider serializers = Jackson.MAPPER.getSerializerProviderInstance();
  private final String node;
  private long events;

  private EventWriter(Path file, ObjectNode header) throws IOException {
    out =
        Jackson.MAPPER.createGenerator(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
    node = header.path("node").asText();
    out.setRootValueSeparator(null);
    line(header);
    flush();
  }

  /** Starts a node's log in a directory. If it has one there already, this is its next part. */
  public static EventWriter open(Path directory, String node) throws IOException {
    Files.createDirectories(directory);
    int part = 1;
    while (Files.exists(file(directory, node, part))) {
      part++;
    }
    return new EventWriter(file(directory, node, part), header(node, part));
  }

  /**
   * Writes a log for each node of a trace, in place of those that an earlier trace left there. It
   * writes none if no node emitted anything, and says whether it wrote any.
   */
  public static boolean writeAll(Trace trace, Path directory) throws IOException {
    Map<String, List<Entry.Emitted>> byNode =
        trace.entries().stream()
            .flatMap(entry -> entry.events().stream())
            .collect(Collectors.groupingBy(Entry.Emitted::node));
    if (byNode.isEmpty()) {
      return false;
    }
    Files.createDirectories(directory);
    List<NodeLog> earlier = NodeLog.in(directory);
    if (!earlier.stream().allMatch(NodeLog::isSimulated)) {
      throw new IOException("it holds the event logs of a live run");
    }
    for (NodeLog log : earlier) {
      retire(log.file(), trace.outcome().hash());
    }
    boolean passed = trace.outcome().property() == null && trace.outcome().reason().isEmpty();
    for (String node : trace.header().nodes()) {
      ObjectNode header =
          header(node, 1).put("trace", trace.outcome().hash()).put("passed", passed);
      try (EventWriter log = new EventWriter(file(directory, node, 1), header)) {
        for (Entry.Emitted event : byNode.getOrDefault(node, List.of())) {
          log.append(event.type(), event.value());
        }
      }
    }
    return true;
  }

  /**
   * Deletes an earlier log, unless it is of another failure, whose logs get a folder of their own.
   */
  private static void retire(Path log, String nextHash) throws IOException {
    String first = TextInput.read(log, input -> String.valueOf(input.nextLine()));
    JsonNode header = Jackson.MAPPER.readTree(first);
    String hash = header.path("trace").asText();
    if (hash.equals(nextHash) || header.path("passed").asBoolean()) {
      Files.delete(log);
    } else {
      Path folder = Files.createDirectories(log.resolveSibling(Words.fileName("logs-" + hash)));
      Files.move(log, folder.resolve(log.getFileName()), StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** Adds an event. It may stay in memory until {@link #flush}. */
  public void append(Record event) throws IOException {
    append(Shape.of(event).name(), Json.of(event));
  }

  private void append(String type, JsonNode value) throws IOException {
    out.writeStartObject();
    out.writeStringField("node", node);
    out.writeStringField("type", type);
    out.writeFieldName("value");
    value.serialize(out, serializers);
    out.writeEndObject();
    out.writeRaw('\n');
    events++;
  }

  /** Hands the events so far to the operating system, where they outlive this process. */
  public void flush() throws IOException {
    out.flush();
  }

  /** Writes the last line, without which the log counts as cut off. */
  @Override
  public void close() throws IOException {
    try (out) {
      line(format().put("end", events));
    }
  }

  private void line(ObjectNode json) throws IOException {
    json.serialize(out, serializers);
    out.writeRaw('\n');
  }

  private static ObjectNode header(String node, int part) {
    return format().put("node", node).put("part", part);
  }

  private static ObjectNode format() {
    return JsonFormat.EVENTS.header();
  }

  private static Path file(Path directory, String node, int part) {
    // Two nodes' files must differ, and file names write '#' as '.'.
    String stem = Words.fileName(node.replace("#", "%23"));
    return directory.resolve(stem + (part == 1 ? "" : "~" + part) + NodeLog.ENDING);
  }
}
