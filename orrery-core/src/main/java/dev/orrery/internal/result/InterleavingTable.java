package dev.orrery.internal.result;

import static dev.orrery.internal.result.TraceText.pad;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The actions of a host's threads, with a column for each thread. The text and the report both show
 * this.
 *
 * @param threads the headings of the columns
 */
public record InterleavingTable(String node, List<String> threads, List<Row> rows) {
  /** With less room than this, the text leaves a table to the report. */
  static final int LEAST_ROWS = 5;

  private static final Set<String> UNUSUAL = Set.of("preempted", "stale read", "spurious wake-up");
  private static final int MOST_COLUMNS = 4;
  private static final int COLUMN_WIDTH = 20;
  private static final int WIDEST_CELL = 80;

  /** One action, in the column of its thread. */
  public record Row(String place, int column, String kind, String text) {}

  /** A table for each host that has actions in a trace. */
  public static List<InterleavingTable> of(Trace trace) {
    Map<String, List<Trace.ThreadAction>> byNode = new LinkedHashMap<>();
    for (Trace.ThreadAction action : trace.outcome().interleaving()) {
      byNode.computeIfAbsent(action.node(), any -> new ArrayList<>()).add(action);
    }
    return byNode.entrySet().stream().map(node -> of(node.getKey(), node.getValue())).toList();
  }

  /** Those worth a look. Beside a fault, one is only if it shows something unusual. */
  public static List<InterleavingTable> telling(Trace trace) {
    boolean hasFaults = Faults.count(trace.entries()) > 0;
    return of(trace).stream().filter(table -> !hasFaults || table.lastUnusual() >= 0).toList();
  }

  private int lastUnusual() {
    return IntStream.range(0, rows.size())
        .filter(i -> UNUSUAL.contains(rows.get(i).kind))
        .max()
        .orElse(-1);
  }

  /** This table in so many rows: those that lead up to the last unusual one, and the last. */
  InterleavingTable within(int most) {
    if (rows.size() <= most) {
      return this;
    }
    List<Row> kept = new ArrayList<>();
    int unusual = lastUnusual();
    int next = 0;
    if (unusual >= 0 && unusual <= rows.size() - most) {
      int from = Math.max(0, unusual + 2 - most / 2);
      addGap(kept, from);
      next = unusual + 1;
      kept.addAll(rows.subList(from, next));
    }
    int tail = Math.max(next, rows.size() - (most - kept.size() - 1));
    addGap(kept, tail - next);
    kept.addAll(rows.subList(tail, rows.size()));
    return new InterleavingTable(node, threads, kept);
  }

  private static void addGap(List<Row> rows, int left) {
    if (left > 0) {
      rows.add(new Row("", 0, "omitted", "... " + Text.count(left, "more row") + " in the report"));
    }
  }

  private static InterleavingTable of(String node, List<Trace.ThreadAction> actions) {
    List<String> all =
        actions.stream()
            .map(Trace.ThreadAction::thread)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    List<String> threads =
        new ArrayList<>(all.size() <= MOST_COLUMNS ? all : foremost(all, actions));
    int others = threads.size();
    List<Row> rows = new ArrayList<>();
    for (Trace.ThreadAction action : actions) {
      int column = threads.indexOf(action.thread());
      String who = column >= 0 || action.thread().isEmpty() ? "" : action.thread() + " ";
      rows.add(
          new Row(
              action.place(), column < 0 ? others : column, action.kind(), who + words(action)));
    }
    if (rows.stream().anyMatch(row -> row.column == others)) {
      threads.add("other threads");
    }
    return new InterleavingTable(node, threads, rows);
  }

  /**
   * The threads that keep a column: those to which something unusual happens, and then the last to
   * act.
   */
  private static List<String> foremost(List<String> all, List<Trace.ThreadAction> actions) {
    List<Trace.ThreadAction> lastFirst = new ArrayList<>(actions);
    Collections.reverse(lastFirst);
    Set<String> chosen =
        Stream.concat(actions.stream().filter(InterleavingTable::isUnusual), lastFirst.stream())
            .map(Trace.ThreadAction::thread)
            .filter(all::contains)
            .distinct()
            .limit(MOST_COLUMNS - 1)
            .collect(Collectors.toSet());
    return all.stream().filter(chosen::contains).toList();
  }

  private static boolean isUnusual(Trace.ThreadAction action) {
    return UNUSUAL.contains(action.kind());
  }

  private static String words(Trace.ThreadAction action) {
    String what = action.subject() + (action.value().isEmpty() ? "" : " = " + action.value());
    return switch (action.kind()) {
      case "read", "write", "call", "lock" -> action.kind() + "s " + what;
      case "stale read" -> "reads " + what + " (stale)";
      case "preempted" -> ("-- preempted " + action.subject()).strip() + " --";
      case "spurious wake-up" -> "-- wakes spuriously --";
      case "collection" -> "-- the collector clears " + action.subject() + " --";
      case "omitted" -> "... " + action.value() + " more";
      default -> (action.kind() + " " + what).strip();
    };
  }

  /** A row has one cell, which may reach into the columns to its right. */
  String text() {
    String title = "threads of " + node;
    int margin =
        Stream.concat(Stream.of(title), rows.stream().map(row -> "  " + row.place))
                .mapToInt(String::length)
                .max()
                .orElse(0)
            + 2;
    String headings =
        threads.stream()
            .map(name -> pad(Text.clip(name, COLUMN_WIDTH - 2), COLUMN_WIDTH))
            .collect(Collectors.joining());
    return Stream.concat(
            Stream.of(pad(title, margin) + headings),
            rows.stream()
                .map(
                    row ->
                        pad("  " + row.place, margin + row.column * COLUMN_WIDTH)
                            + Text.clip(row.text, WIDEST_CELL)))
        .map(line -> "  " + Text.escape(line).stripTrailing())
        .collect(Collectors.joining("\n"));
  }
}
