package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.trace.Decoder;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes traces as JSON Lines: a header, a line for each step, and a last line with the
 * outcome, without which a file counts as cut off.
 */
public final class TraceFormat {

  private static final int MAX_NESTING = 200;

  /** Several times the largest buffer of a socket. */
  private static final int LONGEST_PACKET = 1 << 25;

  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
  private static final List<String> LISTS =
      List.of(
          "draws",
          "sent",
          "changes",
          "events",
          "operations",
          "notes",
          "down",
          "discarded",
          "threads");

  /** The lists of a {@link Step.Boot}, which are left out when empty. */
  private static final List<String> ARMED = List.of("crashes", "clockSteps");

  private static final ObjectReader RECORDS =
      Jackson.COMPLETE.without(
          DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
          DeserializationFeature.ACCEPT_FLOAT_AS_INT);

  private static final Map<String, Class<? extends Step>> KINDS =
      kinds(Step.class, new TreeMap<>());

  /** An {@link Entry} without its step, whose fields lie beside these in a line. */
  private record Rest(
      long step,
      long time,
      List<Long> draws,
      String text,
      List<Message> sent,
      List<Entry.Change> changes,
      List<Entry.Emitted> events,
      List<Entry.OperationMark> operations,
      List<String> notes,
      List<String> down,
      List<MessageId> discarded,
      List<Entry.ThreadState> threads) {}

  /** An {@link Entry.Sent} without its packet, which most lack. */
  private record Message(MessageId message, String text, String hash) {}

  /** The part of an outcome in which nothing may be null. */
  private record Table(List<Trace.ThreadAction> interleaving) {}

  private static final JsonNode ORDINARY =
      Jackson.MAPPER.valueToTree(Decoder.Significance.ORDINARY);

  private TraceFormat() {}

  /** Writes a trace, creating its directory. The file appears whole or not at all. */
  public static void write(Trace trace, Path file) throws IOException {
    OutputFiles.write(file, out -> write(trace, out));
  }

  /** Writes a trace under a name that takes nothing away which would be missed. */
  public static Path save(Trace trace, Path folder, String stem) throws IOException {
    return OutputFiles.save(
        folder, stem, ".jsonl", file -> mayReplace(file, trace), out -> write(trace, out));
  }

  private static boolean mayReplace(Path file, Trace trace) {
    Trace old;
    try {
      old = TextInput.read(file, TraceFormat::read);
    } catch (BadInputException notATrace) {
      return false;
    }
    Trace.Outcome was = old.outcome();
    boolean passed = was.property() == null && was.reason().isEmpty();
    boolean sameFailure =
        old.header().parameters().equals(trace.header().parameters())
            && Objects.equals(old.header().about().get("seed"), trace.header().about().get("seed"))
            && Objects.equals(was.property(), trace.outcome().property())
            && was.hash().equals(trace.outcome().hash());
    return old.header().system().equals(trace.header().system()) && (passed || sameFailure);
  }

  private static void write(Trace trace, OutputStream out) throws IOException {
    for (ObjectNode line : (Iterable<ObjectNode>) lines(trace)::iterator) {
      out.write(Jackson.MAPPER.writeValueAsBytes(line));
      out.write('\n');
    }
  }

  /** The lines of a trace's file, as JSON. */
  public static Stream<ObjectNode> lines(Trace trace) {
    ObjectNode header = JsonFormat.TRACE.header();
    header.setAll(tree(trace.header()));
    ObjectNode end = Jackson.MAPPER.createObjectNode().put("end", trace.entries().size());
    end.setAll(tree(trace.outcome()));
    if (trace.outcome().interleaving().isEmpty()) {
      end.remove("interleaving");
    }
    if (trace.outcome().inputs().equals(Trace.VerdictInputs.NONE)) {
      end.remove("inputs");
    }
    return Stream.of(
            Stream.of(header), trace.entries().stream().map(TraceFormat::line), Stream.of(end))
        .flatMap(part -> part);
  }

  /** Reads a trace, or says where it is foreign, damaged or cut off. */
  public static Trace read(TextInput lines) {
    JsonInput json = new JsonInput(lines, MAX_NESTING);
    Trace.Header header = header(json.header(JsonFormat.TRACE), lines);
    List<Entry> entries = new ArrayList<>();
    long lastLine = json.line();
    for (ObjectNode line = json.nextRecord(); line != null; line = json.nextRecord()) {
      lastLine = json.line();
      if (line.has("end")) {
        if (line.get("end").asLong(-1) != entries.size()) {
          throw lines.error(
              "the trace should have " + line.get("end") + " steps, and has " + entries.size());
        }
        line.putIfAbsent("interleaving", line.arrayNode());
        line.putIfAbsent("inputs", tree(Trace.VerdictInputs.NONE));
        Trace.Outcome outcome = bind(line, Trace.Outcome.class, lines, "property", "detail");
        if (json.nextToken() != null) {
          throw lines.error("there is more after the end of the trace");
        }
        JsonNode detail = line.hasNonNull("detail") ? outcome.detail() : null;
        return new Trace(
            header,
            List.copyOf(entries),
            new Trace.Outcome(
                outcome.property(),
                outcome.reason(),
                outcome.hash(),
                detail,
                bind(line, Table.class, lines).interleaving,
                bind(line.withObjectProperty("inputs"), Trace.VerdictInputs.class, lines)));
      }
      entries.add(entry(line, entries.isEmpty() ? null : entries.get(entries.size() - 1), lines));
    }
    throw lines.error(
        lastLine, "the trace is cut off: its last line, with the outcome, is missing");
  }

  private static Trace.Header header(ObjectNode line, TextInput lines) {
    Trace.Header h = bind(line, Trace.Header.class, lines, "plan");
    if (h.scripted() < 0 || h.allowedDelay() < 0) {
      throw lines.error("'scripted' and 'allowedDelay' cannot be negative");
    }
    return line.hasNonNull("plan") ? h : TraceHeaders.withPlan(h, null);
  }

  private static ObjectNode line(Entry e) {
    ObjectNode line =
        Jackson.MAPPER.createObjectNode().put("step", e.number()).put("time", e.nanos());
    line.put("kind", Steps.kind(e.step().getClass())).setAll(tree(e.step()));
    ARMED.stream().filter(list -> line.path(list).isEmpty()).forEach(line::remove);
    ObjectNode rest = tree(e).without(List.of("number", "nanos", "step"));
    for (JsonNode mark : rest.path("operations")) {
      if (mark.path("process").equals(mark.path("node"))) {
        ((ObjectNode) mark).remove("process");
      }
    }
    for (JsonNode sent : rest.path("sent")) {
      if (sent.path("packet") instanceof ObjectNode packet
          && ORDINARY.equals(packet.get("significance"))) {
        packet.remove("significance");
      }
    }
    rest.properties().stream()
        .filter(
            field ->
                field.getValue().isArray()
                    ? !field.getValue().isEmpty()
                    : !field.getValue().asText().isEmpty())
        .forEach(field -> line.set(field.getKey(), field.getValue()));
    return line;
  }

  private static Entry entry(ObjectNode line, @Nullable Entry previous, TextInput lines) {
    String kind = line.path("kind").asText();
    Class<? extends Step> type = KINDS.get(kind);
    if (type == null) {
      throw lines.error(
          String.valueOf(
              BadInputException.unknown("kind of step", kind, KINDS.keySet()).getMessage()));
    }
    LISTS.forEach(list -> line.putIfAbsent(list, line.arrayNode()));
    ARMED.forEach(list -> line.putIfAbsent(list, line.arrayNode()));
    line.putIfAbsent("text", line.textNode(""));
    for (JsonNode mark : line.path("operations")) {
      if (mark instanceof ObjectNode fields) {
        fields.putIfAbsent("process", fields.get("node"));
      }
    }
    Step step = bind(line, type, lines);
    Rest r = bind(line, Rest.class, lines);
    long expected = previous != null ? previous.number() + 1 : step instanceof Step.Boot ? 0 : 1;
    if (r.step != expected) {
      throw lines.error("expected step " + expected + ", found step " + r.step);
    } else if (r.time < (previous == null ? 0 : previous.nanos())) {
      throw lines.error("time goes back");
    } else if (r.sent.stream().anyMatch(sent -> !sent.hash().matches("[0-9a-f]{16}"))) {
      throw lines.error("a message's hash is not 16 hexadecimal digits");
    }
    return new Entry(
        r.step,
        r.time,
        step,
        r.draws,
        r.text,
        sent(r.sent, line.path("sent"), lines),
        r.changes,
        r.events,
        r.operations,
        r.notes,
        r.down,
        r.discarded,
        r.threads);
  }

  private static List<Entry.Sent> sent(List<Message> messages, JsonNode stored, TextInput lines) {
    List<Entry.Sent> sent = new ArrayList<>();
    for (Message one : messages) {
      Entry.Packet packet =
          stored.path(sent.size()).path("packet") instanceof ObjectNode json
              ? packet(json, lines)
              : null;
      sent.add(new Entry.Sent(one.message, one.text, one.hash, packet));
    }
    return List.copyOf(sent);
  }

  private static Entry.Packet packet(ObjectNode json, TextInput lines) {
    json.putIfAbsent("significance", ORDINARY);
    Entry.Packet packet = bind(json, Entry.Packet.class, lines);
    if (!ADDRESS.matcher(packet.source()).matches()
        || !ADDRESS.matcher(packet.destination()).matches()) {
      throw lines.error("a packet's address is not one of IPv4");
    } else if (packet.offset() < 0 || packet.length() < 0) {
      throw lines.error("a packet's 'offset' and 'length' cannot be negative");
    } else if (packet.length() > LONGEST_PACKET) {
      throw lines.error("a packet's 'length' is more than any socket can send at once");
    }
    try {
      Base64.getDecoder().decode(packet.bytes());
    } catch (IllegalArgumentException e) {
      throw lines.error("a packet's bytes are not in Base64");
    }
    return packet;
  }

  /** Binds a line to a record. Nothing in it may be null, except the top fields named. */
  private static <T> T bind(ObjectNode line, Class<T> type, TextInput lines, String... nullable) {
    try {
      boolean strict = nullable.length == 0;
      for (RecordComponent part : type.getRecordComponents()) {
        if (line.path(part.getName()).isNull() && !List.of(nullable).contains(part.getName())) {
          throw lines.error("'" + part.getName() + "' cannot be null");
        }
      }
      var reader = RECORDS.forType(type);
      return (strict ? reader.with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES) : reader)
          .readValue(line);
    } catch (JsonMappingException e) {
      String field =
          e.getPath().stream()
              .map(JsonMappingException.Reference::getFieldName)
              .filter(Objects::nonNull)
              .collect(Collectors.joining("."));
      throw lines.error("'" + field + "' is missing or has the wrong type");
    } catch (IOException e) {
      throw lines.error("a value is out of range");
    }
  }

  private static ObjectNode tree(Object record) {
    return Jackson.MAPPER.valueToTree(record);
  }

  private static Map<String, Class<? extends Step>> kinds(
      Class<? extends Step> type, Map<String, Class<? extends Step>> kinds) {
    if (type.isRecord()) {
      kinds.put(Steps.kind(type), type);
    } else {
      Stream.of(type.getPermittedSubclasses())
          .forEach(sub -> kinds(sub.asSubclass(Step.class), kinds));
    }
    return kinds;
  }
}
