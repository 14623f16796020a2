package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.check.internal.Traces;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A history from a file, whose format is told by its content.
 *
 * <p>Formats differ in what a failed compare-and-set means. The history has that made explicit, so
 * it can be checked like any other. Its positions are line numbers, if no line holds more than one
 * event. A file can leave open what a read of nil means, or which order its events had: {@link
 * #check} gives a verdict only where that makes no difference.
 */
public final class HistoryFile {
  /** The formats that can be read. */
  public enum Format {
    /** Orrery's history format. */
    ORRERY,
    /** The operations in one of Orrery's traces. */
    TRACE,
    /** Jepsen's EDN, where a failed cas never happened. */
    JEPSEN_EDN,
    /** The same as JSON. */
    JEPSEN_JSON,
    /** The same as lines of Jepsen's {@code history.txt} or {@code jepsen.log}. */
    JEPSEN_LOG,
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

  private static final Set<String> KV = Set.of("get", "put", "append");

  private final Format format;
  private final Readings readings;

  private HistoryFile(Format format, Readings readings) {
    this.format = format;
    this.readings = readings;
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

  /** The history, in the order of the lines. A read of nil found nothing. */
  public History history() {
    return readings.written();
  }

  /**
   * This file, with the meaning of its reads of nil settled.
   *
   * @param unknown whether they match any state, as in Knossos; otherwise they found nothing
   * @throws BadInputException if the format leaves no doubt
   */
  public HistoryFile withNilReads(boolean unknown) {
    if (!isJepsen(format)) {
      throw new BadInputException("--nil-reads is for Jepsen's formats, and this is " + format);
    }
    return new HistoryFile(format, unknown ? readings.withNilUnknown() : readings.withNilEmpty());
  }

  /**
   * Applies a check to each history that the file can stand for. The finding is inconclusive if
   * they disagree. A file whose workload never attempts a read passes if an operation completed,
   * and the finding says that it holds no read.
   */
  public Finding check(HistoryCheck check) {
    Finding finding = checkReadings(check);
    return finding.kind() == Finding.Kind.VACUOUS && holdsWritesAlone(check)
        ? new Finding(
            Finding.Kind.PASSED,
            "the history holds no read, so it cannot show whether a write was kept",
            null)
        : finding;
  }

  private boolean holdsWritesAlone(HistoryCheck check) {
    List<Entry> entries = history().entries();
    Predicate<Entry> onlyWrites =
        check instanceof Linearizability linear ? linear::onlyWrites : Entries::onlyWrites;
    return entries.stream().anyMatch(entry -> entry.ending() == Ending.DONE)
        && entries.stream().allMatch(onlyWrites);
  }

  private Finding checkReadings(HistoryCheck check) {
    if (!(check instanceof Linearizability)) {
      return readings.withNilEmpty().check(check);
    }
    Finding finding = readings.check(check);
    if (finding.kind() == Finding.Kind.VIOLATED
        && isJepsen(format)
        && IndependentKeys.arePossible(history().entries())) {
      String hint = "\nEvery value is a pair. If they are [key value], say so with --independent.";
      return new Finding(finding.kind(), finding.reason() + hint, finding.detail());
    }
    return finding;
  }

  private static boolean isJepsen(Format format) {
    return format == Format.JEPSEN_EDN
        || format == Format.JEPSEN_JSON
        || format == Format.JEPSEN_LOG;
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
    boolean knossos =
        name.equals("multi-register")
            && isJepsen(format)
            && history().entries().stream().anyMatch(HistoryFile::isKnossosTransaction);
    return knossos ? model.startingAt(0) : model;
  }

  /** Elle spells its accesses {@code r} and {@code w}. */
  private static boolean isKnossosTransaction(Entry entry) {
    return entry.value() instanceof List<?> accesses
        && Entries.isTransaction(accesses)
        && Edn.name(((List<?>) accesses.get(0)).get(0)).matches("read|write");
  }

  private static HistoryFile read(Path file, TextInput input, boolean independent) {
    input.skipBlanks();
    JepsenOps ops = new JepsenOps();
    ObjLongConsumer<Map<?, ?>> sink = (op, line) -> add(ops, op, input, line);
    Format format;
    if (JSON_START.matcher(input.lookAhead(SNIFFED)).lookingAt()) {
      format = Format.JEPSEN_JSON;
      JsonInput json = new JsonInput(input);
      ObjectNode record = requireNonNull(json.nextRecord());
      if (Traces.isHeader(record) || JsonFormat.HISTORY.isNamedBy(record)) {
        if (independent) {
          throw input.error("Orrery's own files name their keys; leave out --independent");
        }
        return readOwn(file, input, json, record);
      } else if (record.has("function") && !record.has("f")) {
        throw input.error("the first line must be {\"format\":\"orrery-history\",\"version\":1}");
      }
      for (; record != null; record = json.nextRecord()) {
        sink.accept((Map<?, ?>) requireNonNull(Values.plain(record)), json.line());
      }
    } else if (JepsenLog.isNext(input)) {
      format = JepsenLog.read(input, sink);
    } else {
      format = Format.JEPSEN_EDN;
      readEdn(input, sink);
    }
    try {
      return interpret(ops, format, independent);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }

  private static HistoryFile readOwn(
      Path file, TextInput input, JsonInput json, ObjectNode header) {
    if (Traces.isHeader(header)) {
      return new HistoryFile(
          Format.TRACE, new Readings(Traces.from(file, NativeHistory::of), null, false));
    }
    Pairing pairing = NativeHistory.read(input, json, header);
    List<Entry> entries = Collections.unmodifiableList(pairing.entries());
    return new HistoryFile(
        Format.ORRERY,
        new Readings(new History(entries), Readings.byTime(pairing.timestamps(), entries), false));
  }

  private static void readEdn(TextInput input, ObjLongConsumer<Map<?, ?>> sink) {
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

  private static HistoryFile interpret(JepsenOps ops, Format syntax, boolean independent) {
    List<Entry> entries = ops.finish();
    boolean kv = !entries.isEmpty() && entries.stream().allMatch(HistoryFile::isPorcupineKv);
    Format format = kv ? Format.PORCUPINE_KV : syntax;
    if (independent || IndependentKeys.areEvident(entries)) {
      entries.replaceAll(IndependentKeys::unwrapped);
    }
    entries.replaceAll(entry -> interpreted(entry, format));
    ops.timestamps().requireNoReversal(entries);
    return new HistoryFile(
        format,
        new Readings(
            new History(Collections.unmodifiableList(entries)),
            ops.hasInvocations()
                ? Readings.byTime(ops.timestamps(), entries)
                : Readings.withEarliestInvocations(entries),
            isJepsen(format)));
  }

  private static boolean isPorcupineKv(Entry entry) {
    return entry.key() instanceof String
        && KV.contains(entry.function())
        && (entry.value() == null || entry.value() instanceof String);
  }

  /** The entry, with what the format means made explicit. */
  private static Entry interpreted(Entry entry, Format format) {
    if (Entries.reads(entry.function()) && !Entries.isTransaction(entry.value())) {
      boolean missing = entry.ending() == Ending.DONE && entry.result() == null;
      Object result = missing && format == Format.PORCUPINE_KV ? "" : entry.result();
      return Entries.holding(entry, entry.key(), null, result);
    }
    boolean mismatched =
        format == Format.PORCUPINE_LOG
            && entry.function().equals("cas")
            && entry.ending() == Ending.FAILED;
    return mismatched ? Entries.ending(entry, Ending.DONE, false) : entry;
  }
}
