package dev.orrery.check.internal.export;

import dev.orrery.internal.util.values.Json;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Writes a trace as a file to upload to ShiViz: its parsing expression, a blank line, and two lines
 * for each step at a node. ShiViz draws messages from the vector clocks, which are worked out here.
 */
public final class ShiVizLog {
  private static final String EXPRESSION = "(?<event>.*)\\n(?<host>\\S*) (?<clock>{.*})";
  private static final Pattern LINE_BREAKS = Pattern.compile("\\R");

  /** ShiViz keeps its hosts in a plain JavaScript object, which has these names already. */
  private static final String INHERITED =
      "constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
          + "|__\\w+__";

  private static final Pattern NOT_IN_HOST =
      Pattern.compile("[\\s\\p{Z}\\x{FEFF}%]|^(?=(" + INHERITED + ")$).");

  private final Appendable out;
  private final Map<String, SortedMap<String, Long>> clocks = new HashMap<>();
  private final Map<MessageId, SortedMap<String, Long>> stamps = new HashMap<>();

  private ShiVizLog(Appendable out) {
    this.out = out;
  }

  /** Writes a trace. Steps that happen at no node, such as a partition, are left out. */
  public static void write(Trace trace, Appendable out) throws IOException {
    out.append(EXPRESSION).append("\n\n");
    ShiVizLog log = new ShiVizLog(out);
    for (Entry entry : trace.entries()) {
      log.add(entry);
    }
  }

  private void add(Entry entry) throws IOException {
    if (entry.step() instanceof Step.Duplicate duplicate) {
      SortedMap<String, Long> stamp = stamps.getOrDefault(duplicate.message(), new TreeMap<>());
      entry.sent().forEach(copy -> stamps.put(copy.message(), stamp));
      return;
    }
    for (String node : nodesIn(entry)) {
      SortedMap<String, Long> clock = new TreeMap<>(clocks.getOrDefault(node, new TreeMap<>()));
      if (entry.step() instanceof Step.Deliver deliver && deliver.message().to().equals(node)) {
        stamps
            .getOrDefault(deliver.message(), clock)
            .forEach((host, count) -> clock.merge(host, count, Math::max));
      }
      clock.merge(host(node), 1L, Long::sum);
      clocks.put(node, clock);
      entry.sent().stream()
          .filter(sent -> sent.message().from().equals(node))
          .forEach(sent -> stamps.put(sent.message(), clock));
      out.append(LINE_BREAKS.matcher(describe(entry, node)).replaceAll(" ")).append('\n');
      out.append(host(node)).append(' ').append(Json.of(clock).toString()).append('\n');
    }
  }

  /** A step can run handlers on several nodes, as the first one does. */
  private static Set<String> nodesIn(Entry entry) {
    Set<String> nodes = new LinkedHashSet<>();
    Optional.ofNullable(Steps.node(entry.step())).ifPresent(nodes::add);
    entry.changes().forEach(change -> nodes.add(change.node()));
    entry.sent().forEach(sent -> nodes.add(sent.message().from()));
    entry.events().forEach(event -> nodes.add(event.node()));
    return nodes;
  }

  /** Starts with two words, so that the line can never be taken for a host and its clock. */
  private static String describe(Entry entry, String node) {
    StringBuilder text =
        new StringBuilder("step " + entry.number() + " " + Steps.kind(entry.step()));
    if (entry.step() instanceof Step.Deliver deliver) {
      text.append(' ').append(entry.text()).append(" from ").append(deliver.message().from());
    } else {
      Steps.fields(Json.of(entry.step()))
          .without("node")
          .properties()
          .forEach(
              field ->
                  text.append(' ').append(field.getKey()).append('=').append(field.getValue()));
    }
    entry.events().stream()
        .filter(event -> event.node().equals(node))
        .forEach(event -> text.append("; emits ").append(event.type()));
    entry.changes().stream()
        .filter(change -> change.node().equals(node))
        .forEach(
            change ->
                text.append("; ").append(change.field()).append(" = ").append(change.after()));
    return text.toString();
  }

  /**
   * A host's name ends at white space, so that is escaped, as is the start of an inherited name.
   */
  private static String host(String node) {
    return NOT_IN_HOST
        .matcher(node)
        .replaceAll(match -> "%" + HexFormat.of().toHexDigits(match.group().charAt(0)));
  }
}
