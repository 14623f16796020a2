package dev.orrery.internal.util.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.TextInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file of the events of one node, as {@link EventWriter} leaves it: a header, a line for each
 * event, and a last line that counts them. It stops anywhere if its process was killed.
 *
 * @param node whose events they are; empty if the file ends before its header does
 * @param part from 1; a live node starts the next part each time its process starts
 * @param isSimulated whether it was made from a trace
 */
public record NodeLog(Path file, String node, int part, boolean isSimulated) {
  /** How the name of every such file ends. */
  public static final String ENDING = ".events.jsonl";

  /**
   * How a log ended.
   *
   * @param events how many it holds
   * @param counted how many its last line counts; empty if it is cut off before that
   */
  public record End(long events, OptionalLong counted) {}

  /** The logs in a directory, by node and then by part. */
  public static List<NodeLog> in(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new BadInputException(
          Files.exists(directory) ? "this is not a directory" : "no such directory");
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.toString().endsWith(ENDING))
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .map(file -> TextInput.read(file, input -> open(file, input)))
          .sorted(
              Comparator.comparing(NodeLog::node)
                  .thenComparingInt(NodeLog::part)
                  .thenComparing(NodeLog::file))
          .toList();
    } catch (IOException e) {
      throw new BadInputException("it cannot be listed (" + e + ")", e);
    }
  }

  /**
   * Gives each event's type and value to a reader. If that throws a {@link BadInputException}, the
   * file and line are added to its message.
   */
  public End read(BiConsumer<String, JsonNode> reader) {
    return TextInput.read(file, input -> read(input, reader));
  }

  private End read(TextInput input, BiConsumer<String, JsonNode> reader) {
    EventReader log = new EventReader(input);
    long events = 0;
    for (ObjectNode event = next(log); event != null; event = next(log)) {
      if (!event.path("node").asText().equals(node)) {
        throw input.error("this is the log of " + node + ", and the event is not that node's");
      }
      events++;
      try {
        reader.accept(event.path("type").asText(), event.path("value"));
      } catch (BadInputException e) {
        throw input.error(String.valueOf(e.getMessage()));
      }
    }
    return new End(events, log.counted());
  }

  private static NodeLog open(Path file, TextInput input) {
    EventReader log = new EventReader(input);
    boolean hasEvents = next(log) != null;
    ObjectNode header = log.header();
    if (header == null && !hasEvents) {
      return new NodeLog(file, "", 1, false);
    } else if (header == null || !header.path("node").isTextual()) {
      throw input.error("the log does not start with a header that names its node");
    }
    return new NodeLog(
        file, header.path("node").asText(), header.path("part").asInt(1), header.has("trace"));
  }

  private static @Nullable ObjectNode next(EventReader log) {
    try {
      return log.next();
    } catch (BadInputException e) {
      if (log.isTorn()) {
        return null;
      }
      throw e;
    }
  }
}
