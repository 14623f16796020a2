package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A trace as a table of steps, each with what it changed. */
public final class TraceText {
  private static final int LAST_LINES = 12;
  private static final int LONGEST_EVENT = 120;
  private static final int LONGEST_VALUE = 80;
  private static final int WHAT_WIDTH = 44;
  private static final int MAX_CHANGES = 6;
  private static final int MAX_NODES = 12;

  private TraceText() {}

  /**
   * The steps that explain a failure: all of them if they are few and of nodes alone, and else an
   * {@link Explanation}.
   *
   * @param room how many lines it should fit in
   */
  static String counterexample(Trace trace, int room) {
    if (trace.entries().isEmpty()) {
      return "";
    }
    List<InterleavingTable> tables = InterleavingTable.telling(trace);
    int wanted = tables.stream().mapToInt(table -> table.rows().size() + 2).sum();
    int forSteps = room - Math.min(wanted, room / (Faults.count(trace.entries()) > 0 ? 4 : 2));
    String whole = isShownWhole(trace) ? table(withoutBoot(trace)) + undelivered(trace) : null;
    StringBuilder text =
        new StringBuilder(
            whole != null && whole.lines().count() <= forSteps
                ? whole
                : ExplanationText.of(trace, forSteps));
    for (InterleavingTable table : tables) {
      int left = room - (text.isEmpty() ? 0 : (int) text.toString().lines().count() + 1);
      if (left > Math.min(table.rows().size(), InterleavingTable.LEAST_ROWS)) {
        text.append(text.isEmpty() ? "" : "\n\n").append(table.within(left - 1).text());
      }
    }
    return text.toString();
  }

  /** Whether a trace is short and plain enough to be its own explanation. */
  public static boolean isShownWhole(Trace trace) {
    return trace.entries().size() <= Explanation.MOST_ROWS
        && trace.entries().stream()
            .allMatch(
                entry ->
                    entry.threads().isEmpty()
                        && LogLine.of(entry).isEmpty()
                        && entry.sent().stream().allMatch(sent -> sent.packet() == null));
  }

  private static List<Entry> withoutBoot(Trace trace) {
    return trace.entries().stream()
        .filter(e -> !e.step().equals(new Step.Boot()) || trace.steps() == 0)
        .toList();
  }

  /** Every step and all that came of it, one fact to a line, for review as a diff. */
  public static String transcript(Trace trace) {
    StringBuilder text = new StringBuilder();
    for (Entry entry : trace.entries()) {
      text.append(StepText.phrase(entry)).append('\n');
      List<String> facts =
          new ArrayList<>(
              changes(
                  entry,
                  any -> true,
                  Integer.MAX_VALUE,
                  one -> difference(one, Integer.MAX_VALUE)));
      entry.sent().forEach(sent -> facts.add("sends " + sent.message().to() + " " + sent.text()));
      facts.addAll(operations(entry));
      entry.notes().forEach(note -> facts.add("# " + note));
      facts.forEach(fact -> text.append("    ").append(Text.escape(fact)).append('\n'));
    }
    return text.toString();
  }

  /** The last lines that hosts printed, each with its simulated time; empty if there are none. */
  public static String hostOutput(Trace trace) {
    List<String> lines = new ArrayList<>();
    for (Entry entry : trace.entries()) {
      for (LogLine line : LogLine.of(entry)) {
        if (!line.isFrame()) {
          String text = Text.clip(line.host() + ": " + line.gist(), 240);
          lines.add("    " + padLeft(Text.moment(entry.nanos()), 8) + "  " + Text.escape(text));
        }
      }
    }
    int skipped = Math.max(0, lines.size() - LAST_LINES);
    String title =
        skipped == 0
            ? "  output"
            : "  output, after " + Text.count(skipped, "line") + " in the trace";
    return lines.isEmpty()
        ? ""
        : title + "\n" + String.join("\n", lines.subList(skipped, lines.size()));
  }

  private static String table(List<Entry> entries) {
    List<List<String>> rows = entries.stream().map(TraceText::row).toList();
    int[] widths = new int[4];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        int length = row.get(i).length();
        widths[i] =
            Math.max(
                widths[i], i == 3 && (row.get(4).isEmpty() || length > WHAT_WIDTH) ? 0 : length);
      }
    }
    return rows.stream().map(row -> line(row, widths)).collect(Collectors.joining("\n"));
  }

  /** What came of a step, other than what it sent and printed, as far as it is wanted. */
  static List<String> facts(
      Entry entry,
      Predicate<Entry.Change> changes,
      Predicate<Entry.OperationMark> operations,
      Predicate<Note> notes) {
    List<String> facts =
        new ArrayList<>(
            changes(
                entry,
                changes,
                MAX_CHANGES,
                one -> Excerpt.change(one.before(), one.after(), LONGEST_VALUE)));
    entry.operations().stream()
        .filter(operations)
        .forEach(mark -> facts.add(operation(mark, LONGEST_EVENT)));
    entry.events().stream()
        .limit(MAX_CHANGES)
        .forEach(event -> facts.add(Text.clip(emitted(event), LONGEST_EVENT)));
    // As it first starts, a host remarks what it is made of.
    boolean starts = entry.step() instanceof Step.Boot || entry.step() instanceof Step.Start;
    facts.addAll(notes(entry, notes.and(note -> !(starts && note instanceof Note.Remark))));
    return facts;
  }

  private static String emitted(Entry.Emitted event) {
    JsonNode fields =
        event.value() instanceof ObjectNode object
            ? object.deepCopy().without("@type")
            : event.value();
    return "emits " + event.type() + fields.toString().replace("\"", "").replace(",", ", ");
  }

  private static List<String> notes(Entry entry, Predicate<Note> wanted) {
    return Note.of(entry).stream()
        .filter(note -> !(note instanceof Note.Output || note instanceof Note.Stack))
        .filter(wanted)
        .limit(MAX_CHANGES)
        .map(note -> "(" + Text.clip(note.text(), 160) + ")")
        .toList();
  }

  private static List<String> row(Entry entry) {
    StepText.Columns step = StepText.columns(entry);
    List<String> facts =
        new ArrayList<>(changes(entry, any -> true, MAX_CHANGES, one -> difference(one, 60)));
    facts.addAll(operations(entry));
    facts.addAll(notes(entry, any -> true));
    return List.of(
        Long.toString(entry.number()),
        Text.moment(entry.nanos()),
        step.who(),
        Text.clip(step.what(), 160),
        Text.escape(String.join("; ", facts)));
  }

  private static String line(List<String> row, int[] widths) {
    String start =
        "  "
            + padLeft(row.get(0), widths[0])
            + "  "
            + padLeft(row.get(1), widths[1])
            + "  "
            + pad(row.get(2), widths[2])
            + "  ";
    if (row.get(4).isEmpty()) {
      return start + row.get(3);
    }
    boolean fits = row.get(3).length() <= widths[3];
    return start
        + (fits
            ? pad(row.get(3), widths[3]) + "  "
            : row.get(3) + "\n" + " ".repeat(start.length() + 2))
        + row.get(4);
  }

  private static List<String> changes(
      Entry entry, Predicate<Entry.Change> wanted, int most, Function<Entry.Change, String> words) {
    // A first start would list every field, and say nothing.
    boolean starts = entry.step() instanceof Step.Start || entry.step() instanceof Step.Boot;
    List<Entry.Change> changes =
        entry.changes().stream()
            .filter(change -> wanted.test(change) && !(starts && change.before().isEmpty()))
            .toList();
    boolean several = changes.stream().map(Entry.Change::node).distinct().count() > 1;
    List<String> shown = new ArrayList<>();
    for (Entry.Change change : changes.subList(0, Math.min(most, changes.size()))) {
      String field = (several ? change.node() + "." : "") + change.field();
      shown.add(field + ": " + words.apply(change));
    }
    if (changes.size() > most) {
      shown.add((changes.size() - most) + " more");
    }
    return shown;
  }

  /** Long values are shown by their ends, unless those are the same. */
  private static String difference(Entry.Change change, int width) {
    String before = value(change.before(), width);
    String after = value(change.after(), width);
    return before.equals(after)
        ? Excerpt.change(change.before(), change.after(), width)
        : before + " -> " + after;
  }

  /** A long value keeps its end, where a log or list most often differs. */
  static String value(String text, int width) {
    return text.isEmpty()
        ? "none"
        : text.length() <= width ? text : "..." + text.substring(text.length() - width + 3);
  }

  /** The operations that begin or end in a step, in words. */
  public static List<String> operations(Entry entry) {
    return entry.operations().stream().map(mark -> operation(mark, 60)).toList();
  }

  static String operation(Entry.OperationMark mark, int width) {
    String call = mark.function() + (mark.key().isNull() ? "" : " " + mark.key());
    String value = mark.value().isNull() ? "" : " " + Text.clip(mark.value().toString(), width);
    return switch (mark.mark()) {
      case "invoke" -> "invokes " + call + value;
      case "done" -> call + " returns" + value;
      case "failed" -> call + " fails";
      default -> call + " ends unknown";
    };
  }

  private static String undelivered(Trace trace) {
    Set<MessageId> open = new HashSet<>();
    for (Entry entry : trace.entries()) {
      if (entry.step() instanceof Step.OnMessage on && !(on instanceof Step.Duplicate)) {
        open.remove(on.message());
      }
      entry.sent().forEach(sent -> open.add(sent.message()));
    }
    return open.isEmpty()
        ? ""
        : "\n\n  " + Text.count(open.size(), "other message") + " lost or still on the way";
  }

  /** One line for each node, with its fields. */
  public static String states(Map<String, Map<String, String>> states) {
    int width = states.keySet().stream().mapToInt(String::length).max().orElse(0);
    StringJoiner text = new StringJoiner("\n");
    states.entrySet().stream()
        .limit(MAX_NODES)
        .forEach(
            state ->
                text.add(
                    ("    " + pad(state.getKey(), width) + "  " + fields(state.getValue()))
                        .stripTrailing()));
    if (states.size() > MAX_NODES) {
      text.add("    and " + (states.size() - MAX_NODES) + " more");
    }
    return text.toString();
  }

  private static String fields(Map<String, String> fields) {
    return fields.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(field -> field.getKey() + "=" + value(field.getValue(), 100))
        .collect(Collectors.joining(", "));
  }

  static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  static String padLeft(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }
}
