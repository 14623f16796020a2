package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.check.internal.Traces;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import dev.orrery.internal.input.JsonInput;
import dev.orrery.internal.input.TextInput;
import dev.orrery.internal.values.Text;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * A history from a file, whose format is told by its content.
 *
 * <p>Formats differ in what a read of nil and a failed compare-and-set mean. The history has those
 * meanings made explicit, so it can be checked like any other. Its positions are line numbers, if
 * no line holds more than one event.
 */
public final class HistoryFile {
  /** The formats that can be read. */
  public enum Format {
    /** Orrery's history format. */
    ORRERY,
    /** The operations in one of Orrery's traces. */
    TRACE,
    /** Jepsen's EDN, where a read of nil matches any state and a failed cas never happened. */
    JEPSEN_EDN,
    /** The same as JSON. */
    JEPSEN_JSON,
    /** Log lines, where nil is an empty register and a failed cas found another value. */
    PORCUPINE_LOG,
    /** EDN maps of get, put and append, where a missing key reads as empty text. */
    PORCUPINE_KV;

    /** The name in lower case, with hyphens. */
    @Override
    public String toString() {
      return Text.word(this);
    }
  }

  private static final Pattern JSON_START = Pattern.compile("\\[?\\s*\\{\\s*\"");
  private static final int SNIFFED = 4096;

  private final Format format;
  private final History history;
  private final boolean knossosTransactions;

  private HistoryFile(Format format, History history, boolean knossosTransactions) {
    this.format = format;
    this.history = history;
    this.knossosTransactions = knossosTransactions;
  }

  /**
   * Reads a file.
   *
   * @throws BadInputException naming the file and line, if it is malformed
   */
  public static HistoryFile read(Path file) {
    return TextInput.read(file, input -> read(file, input, false));
  }

  /**
   * Reads a Jepsen history whose values are {@code [key value]}, though that may not be evident.
   */
  public static HistoryFile readIndependent(Path file) {
    return TextInput.read(file, input -> read(file, input, true));
  }

  /** The client operations in a trace. Their keys, values and results are plain JSON values. */
  public static History historyOf(Trace trace) {
    return NativeHistory.of(trace);
  }

  /** Writes a history in Orrery's format. */
  public static void write(History history, Appendable out) throws IOException {
    NativeHistory.write(history, out);
  }

  /** The format that the file has. */
  public Format format() {
    return format;
  }

  /** The history. */
  public History history() {
    return history;
  }

  /**
   * A built-in model, starting where this format takes it to: at empty text for Porcupine's keys,
   * and at 0 for the registers of Knossos's transactions.
   */
  public Model model(String name) {
    Model model = Model.named(name);
    if (format == Format.PORCUPINE_KV && name.matches("kv|register|cas-register")) {
      return model.startingAt("");
    }
    return knossosTransactions && name.equals("multi-register") ? model.startingAt(0) : model;
  }

  private static HistoryFile read(Path file, TextInput input, boolean independent) {
    input.skipBlanks();
    JepsenOps ops = new JepsenOps();
    BiConsumer<Map<?, ?>, Long> sink = (op, line) -> add(ops, op, input, line);
    Format format;
    if (JepsenLog.isNext(input)) {
      format = Format.PORCUPINE_LOG;
      JepsenLog.read(input, sink);
    } else if (JSON_START.matcher(input.lookAhead(SNIFFED)).lookingAt()) {
      format = Format.JEPSEN_JSON;
      JsonInput json = new JsonInput(input);
      ObjectNode record = requireNonNull(json.nextRecord());
      if (record.path("format").asText().equals(NativeHistory.FORMAT)) {
        return new HistoryFile(Format.ORRERY, NativeHistory.read(input, json, record), false);
      } else if (Traces.isHeader(record)) {
        return new HistoryFile(Format.TRACE, Traces.from(file, NativeHistory::of), false);
      } else if (record.has("function") && !record.has("f")) {
        throw input.error("the first line must be {\"format\":\"orrery-history\",\"version\":1}");
      }
      for (; record != null; record = json.nextRecord()) {
        sink.accept((Map<?, ?>) requireNonNull(Values.plain(record)), json.line());
      }
    } else {
      format = Format.JEPSEN_EDN;
      readEdn(input, sink);
    }
    return interpret(file, ops, format, independent);
  }

  private static void readEdn(TextInput input, BiConsumer<Map<?, ?>, Long> sink) {
    if (input.peek() >= 0 && "[({#;,".indexOf(input.peek()) < 0) {
      throw input.error(
          input.line(), "this is no history: expected JSON, EDN, or lines of Jepsen's log");
    }
    EdnInput edn = new EdnInput(input);
    for (Map<?, ?> op = edn.nextRecord(); op != null; op = edn.nextRecord()) {
      sink.accept(op, edn.line());
    }
  }

  private static void add(JepsenOps ops, Map<?, ?> op, TextInput input, long line) {
    try {
      ops.add(op, line);
    } catch (BadInputException e) {
      throw input.error(line, requireNonNull(e.getMessage()));
    }
  }

  private static HistoryFile interpret(
      Path file, JepsenOps ops, Format syntax, boolean independent) {
    try {
      Format format = ops.arePorcupineKv() ? Format.PORCUPINE_KV : syntax;
      if (independent || ops.lookIndependent()) {
        ops.unwrapKeys();
      }
      return new HistoryFile(format, ops.history(format), ops.haveKnossosTransactions());
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }
}
