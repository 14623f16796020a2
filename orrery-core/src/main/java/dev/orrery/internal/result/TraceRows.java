package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import dev.orrery.internal.util.wire.Connections;
import dev.orrery.internal.util.wire.PacketText;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All the rows from which an explanation chooses: one for each step and each line of a log. A
 * request and its prompt answer share a row.
 */
final class TraceRows {
  /** An answer that takes longer than this has waited for something, which may be the story. */
  private static final long PROMPT = 100_000_000;

  private static final String ANSWERED = "=> ";
  private static final String DELAYED = "(" + new Note.Delay("").text();

  private static final String RESENT = "(sent again by TCP)";
  private static final int LONGEST_SHAPE = 60;
  private static final int LONGEST_CALL = 120;
  private static final int COUNTER = 20;

  /** Where more messages than this are late, only long delays are worth a mention. */
  private static final int FEW_DELAYS = 10;

  private static final Set<Entry.Packet.Kind> PLUMBING =
      Set.of(Entry.Packet.Kind.SYN_ACK, Entry.Packet.Kind.ACK, Entry.Packet.Kind.PROBE);

  /** One row. */
  static final class Row {
    /** The index of its step. */
    final int at;

    final String who;
    final String what;
    final List<String> facts;

    /** The line, if it is one of a log. */
    final @Nullable LogLine line;

    /** The index of the step that answers it, or else its own. */
    int answer;

    /** The highest of its messages. */
    Significance significance = Significance.ORDINARY;

    /** The name of the operation that it is part of, if a check points at that. */
    String operation = "";

    /** Whether it stands for the start of such an operation, and not for its whole step. */
    boolean isInvocation;

    /** Whether that operation never returns. */
    boolean isUnanswered;

    private Row(int at, String who, String what, List<String> facts, @Nullable LogLine line) {
      this.at = at;
      this.who = who;
      this.what = what;
      this.facts = facts;
      this.line = line;
      this.answer = at;
    }

    boolean isStep() {
      return line == null && !isInvocation;
    }

    boolean isResent() {
      return facts.contains(RESENT);
    }

    /** Whether it is a routine message of which nothing came. */
    boolean isRoutine() {
      return significance == Significance.ROUTINE
          && facts.stream()
              .allMatch(
                  fact ->
                      fact.startsWith(ANSWERED) || fact.startsWith(DELAYED) || fact.equals(RESENT));
    }

    String text() {
      return facts.isEmpty() ? what : what + " " + String.join("; ", facts);
    }

    /** What rows have in common that differ only in their numbers and names. */
    String shape() {
      return shapeOf(what) + facts.stream().map(TraceRows::shapeOf).toList();
    }
  }

  /** The place of some bytes in one direction of a connection. */
  private record Segment(int connection, boolean fromClient, long offset) {}

  private TraceRows() {}

  static List<Row> of(CausalGraph graph, Set<Trace.Read> reads, PointedOperations pointed) {
    Predicate<Entry.Change> telling = telling(graph, reads);
    boolean manyDelays =
        graph.entries.stream()
                .filter(entry -> Note.of(entry).stream().anyMatch(Note.Delay.class::isInstance))
                .count()
            > FEW_DELAYS;
    List<Row> rows = new ArrayList<>();
    Map<Integer, Deque<Row>> unanswered = new HashMap<>();
    Set<Segment> lost = new HashSet<>();
    for (int at = 0; at < graph.size(); at++) {
      Entry entry = graph.entries.get(at);
      if (Steps.isFault(entry.step())) {
        unanswered.clear();
      }
      boolean omitsDelay =
          manyDelays && (graph.transitNanos(at) <= PROMPT || isPlumbing(graph, at));
      List<String> facts =
          TraceText.facts(
              entry,
              telling,
              mark -> !pointed.isBeside(mark) && !(pointed.has(mark) && isInvocation(mark)),
              note ->
                  !(note instanceof Note.Discarded || (note instanceof Note.Delay && omitsDelay)));
      Row row = stepRow(graph, at, facts);
      noteIfResent(graph, row, lost);
      row.operation = pointed.nameAt(at);
      if (!joinsRequest(graph, row, unanswered)) {
        rows.add(row);
      }
      for (Entry.OperationMark mark : entry.operations()) {
        if (pointed.has(mark) && isInvocation(mark)) {
          rows.add(invocationRow(at, mark, pointed));
        }
      }
      for (LogLine line : LogLine.of(entry)) {
        String gist = line.isFrame() ? "" : line.gist();
        if (!gist.isEmpty()) {
          rows.add(new Row(at, Text.escape(line.host()), "| " + gist, List.of(), line));
        }
      }
    }
    return rows;
  }

  /** A reader would otherwise take it for a retry by the program. */
  private static void noteIfResent(CausalGraph graph, Row row, Set<Segment> lost) {
    Entry.Packet packet = graph.sending(row.at).packet();
    Connections.Side side = graph.sending(row.at).side();
    if (packet == null || side == null || packet.length() == 0 || isPlumbing(graph, row.at)) {
      return;
    }
    Segment segment = new Segment(side.connection(), side.fromClient(), packet.offset());
    if (graph.entries.get(row.at).step() instanceof Step.Drop) {
      lost.add(segment);
    } else if (lost.remove(segment)) {
      row.facts.add(RESENT);
    }
  }

  private static boolean isInvocation(Entry.OperationMark mark) {
    return mark.mark().equals("invoke");
  }

  private static Row stepRow(CausalGraph graph, int at, List<String> facts) {
    Entry entry = graph.entries.get(at);
    StepText.Columns columns = StepText.columns(entry);
    Row row = new Row(at, columns.who(), columns.what(), facts, null);
    Entry.Packet packet = graph.sending(at).packet();
    if (packet != null) {
      row.significance = packet.significance();
    }
    return row;
  }

  private static Row invocationRow(int at, Entry.OperationMark mark, PointedOperations pointed) {
    Row row =
        new Row(
            at, Text.escape(mark.node()), TraceText.operation(mark, LONGEST_CALL), List.of(), null);
    row.operation = pointed.nameOf(mark);
    row.isUnanswered = !pointed.isAnswered(mark);
    row.isInvocation = true;
    return row;
  }

  /** A value that a host changes all the time, and that the verdict did not go by, is a counter. */
  private static Predicate<Entry.Change> telling(CausalGraph graph, Set<Trace.Read> reads) {
    Map<String, Integer> counts = new HashMap<>();
    graph.entries.stream()
        .filter(entry -> !entry.threads().isEmpty())
        .flatMap(entry -> entry.changes().stream())
        .forEach(change -> counts.merge(change.field(), 1, Integer::sum));
    return change ->
        counts.getOrDefault(change.field(), 0) < COUNTER
            || reads.contains(new Trace.Read(change.node(), change.field()));
  }

  /**
   * Notes a request, or adds an answer to the row of its request and says so. Where several wait
   * for their answers, nothing tells which is whose.
   */
  private static boolean joinsRequest(
      CausalGraph graph, Row row, Map<Integer, Deque<Row>> unanswered) {
    Entry entry = graph.entries.get(row.at);
    Connections.Side side = graph.sending(row.at).side();
    boolean accepts = row.what.equals(PacketText.ACCEPT);
    if (side == null
        || !(entry.step() instanceof Step.Deliver)
        || (isPlumbing(graph, row.at) && !accepts)) {
      return false;
    }
    Deque<Row> requests = unanswered.computeIfAbsent(side.connection(), any -> new ArrayDeque<>());
    if (side.fromClient()) {
      requests.add(row);
      return false;
    }
    Row request = requests.poll();
    if (request == null
        || !requests.isEmpty()
        || !row.facts.isEmpty()
        || graph.sending(row.at).step() < request.at
        || entry.nanos() - graph.entries.get(request.at).nanos() > PROMPT) {
      return false;
    }
    String answer = row.what.replaceFirst("^\\w+" + PacketText.ANSWER + "(: |$)", "");
    request.facts.add(0, ANSWERED + (answer.isEmpty() ? "answered" : answer));
    request.answer = row.at;
    request.significance = Collections.max(List.of(request.significance, row.significance));
    return true;
  }

  /** Whether a step concerns a packet that says nothing by itself. */
  static boolean isPlumbing(CausalGraph graph, int at) {
    Entry.Packet packet = graph.sending(at).packet();
    return packet != null
        && (PLUMBING.contains(packet.kind())
            || graph.entries.get(at).text().startsWith(PacketText.PART));
  }

  /** The text without the words that have a digit in them. */
  private static String shapeOf(String text) {
    StringBuilder shape = new StringBuilder();
    int start = 0;
    boolean hasDigit = false;
    for (int i = 0; i <= text.length() && shape.length() < LONGEST_SHAPE; i++) {
      if (i < text.length() && Character.isLetterOrDigit(text.charAt(i))) {
        hasDigit |= Character.isDigit(text.charAt(i));
        continue;
      } else if (!hasDigit && i > start) {
        shape.append(text, start, i).append(' ');
      }
      start = i + 1;
      hasDigit = false;
    }
    return shape.toString();
  }
}
