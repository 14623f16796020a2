package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A trace as a table of steps, each with what it changed. */
public final class TraceText {
  /** A longer trace is shown by its faults, its actions and its last steps. */
  private static final int WHOLE_UP_TO = 80;

  private static final int LAST_STEPS = 8;
  private static final int REPEATS_SHOWN = 2;
  private static final int LAST_LINES = 40;
  private static final int MAX_LANDMARKS = 60;
  private static final int WHAT_WIDTH = 44;
  private static final int MAX_CHANGES = 6;
  private static final int MAX_NODES = 12;

  private TraceText() {}

  /** The steps that explain a failure. */
  public static String counterexample(Trace trace) {
    return Stream.concat(
            Stream.of(steps(trace)),
            InterleavingTable.of(trace).stream().map(InterleavingTable::text))
        .collect(Collectors.joining("\n\n"));
  }

  private static String steps(Trace trace) {
    List<Entry> entries =
        trace.entries().stream()
            .filter(e -> !e.step().equals(new Step.Boot()) || trace.steps() == 0)
            .toList();
    if (entries.size() <= WHOLE_UP_TO) {
      return table(withoutRepeats(entries)) + undelivered(trace);
    }
    return table(landmarks(entries)) + "\n\n" + finalStates(trace);
  }

  /** Every step and all that came of it, one fact to a line, for review as a diff. */
  public static String transcript(Trace trace) {
    StringBuilder text = new StringBuilder();
    for (Entry entry : trace.entries()) {
      text.append(StepText.phrase(entry)).append('\n');
      List<String> facts = new ArrayList<>(changes(entry, Integer.MAX_VALUE, Integer.MAX_VALUE));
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
      for (Note note : Note.of(entry)) {
        if (note instanceof Note.Output output) {
          String line = Text.escape(Text.clip(output.labelled(), 240));
          lines.add("    " + padLeft(Text.moment(entry.nanos()), 8) + "  " + line);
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

  /** Leaves out the middle of a row of like steps in which a host's threads only ran on. */
  private static List<Entry> withoutRepeats(List<Entry> entries) {
    return IntStream.range(0, entries.size())
        .filter(
            i ->
                i < REPEATS_SHOWN
                    || i + REPEATS_SHOWN >= entries.size()
                    || !entries.subList(i - REPEATS_SHOWN, i + REPEATS_SHOWN + 1).stream()
                        .allMatch(
                            near -> onlyRunsOn(near) && near.step().equals(entries.get(i).step())))
        .mapToObj(entries::get)
        .toList();
  }

  private static boolean onlyRunsOn(Entry entry) {
    return !entry.threads().isEmpty()
        && entry.sent().isEmpty()
        && entry.changes().isEmpty()
        && entry.operations().isEmpty()
        && entry.notes().isEmpty();
  }

  private static List<Entry> landmarks(List<Entry> entries) {
    int tail = entries.size() - LAST_STEPS;
    List<Entry> earlier = entries.subList(0, tail);
    List<Entry> marks = earlier.stream().filter(TraceText::isLandmark).toList();
    if (marks.size() > MAX_LANDMARKS) {
      marks =
          marks.stream().filter(e -> !(e.step() instanceof Step.Act)).limit(MAX_LANDMARKS).toList();
    }
    return Stream.concat(marks.stream(), entries.subList(tail, entries.size()).stream()).toList();
  }

  private static boolean isLandmark(Entry entry) {
    Step step = entry.step();
    return !(step instanceof Step.OnMessage
            || step instanceof Step.Fire
            || step instanceof Step.Wait)
        || Note.of(entry).stream().anyMatch(Note.Discarded.class::isInstance);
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
    StringJoiner text = new StringJoiner("\n");
    long previous = 0;
    for (int i = 0; i < rows.size(); i++) {
      long gap = entries.get(i).number() - previous - 1;
      if (gap > 0) {
        text.add(" ".repeat(widths[0] + widths[1] + 6) + "... " + Text.count(gap, "step"));
      }
      previous = entries.get(i).number();
      text.add(line(rows.get(i), widths));
    }
    return text.toString();
  }

  private static List<String> row(Entry entry) {
    StepText.Columns step = StepText.columns(entry.step(), entry.text());
    List<String> facts = new ArrayList<>(changes(entry, MAX_CHANGES, 60));
    facts.addAll(operations(entry));
    Note.of(entry).stream()
        .filter(note -> !(note instanceof Note.Output))
        .limit(MAX_CHANGES)
        .forEach(note -> facts.add("(" + Text.clip(note.text(), 160) + ")"));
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

  private static List<String> changes(Entry entry, int most, int width) {
    // A first start would list every field, and say nothing.
    List<Entry.Change> changes =
        entry.step() instanceof Step.Start || entry.step() instanceof Step.Boot
            ? entry.changes().stream().filter(change -> !change.before().isEmpty()).toList()
            : entry.changes();
    boolean several = changes.stream().map(Entry.Change::node).distinct().count() > 1;
    List<String> shown = new ArrayList<>();
    for (Entry.Change change : changes.subList(0, Math.min(most, changes.size()))) {
      String field = (several ? change.node() + "." : "") + change.field();
      shown.add(
          field + ": " + value(change.before(), width) + " -> " + value(change.after(), width));
    }
    if (changes.size() > most) {
      shown.add((changes.size() - most) + " more");
    }
    return shown;
  }

  /** A long value keeps its end, where a log or list most often differs. */
  private static String value(String text, int width) {
    return text.isEmpty()
        ? "none"
        : text.length() <= width ? text : "..." + text.substring(text.length() - width + 3);
  }

  /** The operations that begin or end in a step, in words. */
  public static List<String> operations(Entry entry) {
    List<String> shown = new ArrayList<>();
    for (Entry.OperationMark mark : entry.operations()) {
      String call = mark.function() + (mark.key().isNull() ? "" : " " + mark.key());
      String value = mark.value().isNull() ? "" : " " + Text.clip(mark.value().toString(), 60);
      shown.add(
          switch (mark.mark()) {
            case "invoke" -> "invokes " + call + value;
            case "done" -> call + " returns" + value;
            case "failed" -> call + " fails";
            default -> call + " ends unknown";
          });
    }
    return shown;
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

  private static String finalStates(Trace trace) {
    Map<String, Map<String, String>> states = new LinkedHashMap<>();
    trace.header().nodes().forEach(node -> states.put(node, new LinkedHashMap<>()));
    for (Entry entry : trace.entries()) {
      for (Entry.Change change : entry.changes()) {
        states
            .computeIfAbsent(change.node(), node -> new LinkedHashMap<>())
            .put(change.field(), change.after());
      }
    }
    return "  last states\n" + states(states);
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

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  private static String padLeft(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }
}
