package dev.orrery.internal.result;

import dev.orrery.internal.result.TraceRows.Row;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.util.wire.Connections;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Orders the rows of a trace by how much each would add to the explanation of its failure. A row is
 * worth more the nearer it lies to the grounds and the faults, the rarer its kind, and if it has
 * one of the {@link KeyTerms}. It is worth less for each like it that comes before it in the order.
 */
final class RowRanking {
  /** What is said this often on one link is routine. */
  private static final int OFTEN = 6;

  /** With more faults than these, the duration of each must do for its end. */
  private static final int FEW_FAULTS = 3;

  /** With more than these, only the nearest are shown. */
  private static final int MOST_FAULTS = 10;

  private static final double GROUND = 100;
  private static final double TURN = 10;
  private static final double OPERATION = 3;
  private static final double SUBJECT = 2;
  private static final double FOLLOW_UP = 1.5;
  private static final double SETBACK = 0.7;
  private static final double LAST_WORDS = 0.4;
  private static final double LEAST_IF_DIRECT = 0.6;

  /** A row of less worth is left out of a long run, even if there is room for it. */
  private static final double LEAST = 0.18;

  // What is left of a row's worth for each that is chosen with its text, its shape, or its step.
  private static final double SAME_TEXT = 0.5;
  private static final double SAME_SHAPE = 0.6;
  private static final double SAME_STEP = 0.6;

  private record Ranked(Row row, int order, double base, double worth) {}

  private final CausalGraph graph;
  private final List<Row> rows;
  private final SortedSet<Integer> grounds;
  private final Map<String, Integer> counts = new HashMap<>();
  private final Map<String, Integer> chosen = new HashMap<>();

  /** The last thing out of the ordinary that each host printed before the verdict was certain. */
  private final Map<String, Row> lastWords = new HashMap<>();

  /** What a client asks next after it has sent the subject, such as a commit. */
  private final Set<Row> followUps = new HashSet<>();

  /** The terms for the piece of data that the failure is about, its name first. */
  private final List<String> subject;

  private final PointedOperations operations;
  private final Relevance relevance;
  private final KeyTerms terms;
  private final long faults;
  private final boolean awaitsLiveness;

  RowRanking(
      CausalGraph graph,
      List<Row> rows,
      SortedSet<Integer> grounds,
      PointedOperations operations,
      Trace.Outcome outcome) {
    this.awaitsLiveness = outcome.inputs().steps().isEmpty() && graph.endsInJudgement();
    this.operations = operations;
    this.graph = graph;
    this.rows = rows;
    this.grounds = grounds;
    for (Row row : rows) {
      counts.merge(textKey(row), 1, Integer::sum);
      counts.merge(shapeKey(row), 1, Integer::sum);
      counts.merge(stepKey(row), 1, Integer::sum);
      if (row.line != null && !isUsual(row.line) && row.at <= grounds.last()) {
        lastWords.put(row.who, row);
      }
    }
    BitSet routine = new BitSet();
    routine.set(0, graph.size());
    rows.stream()
        .filter(row -> row.isStep() && saysSomething(row) && count(shapeKey(row)) < OFTEN)
        .forEach(row -> routine.clear(row.at));
    List<Row> read = rows.stream().filter(row -> grounds.contains(row.at)).toList();
    this.terms =
        new KeyTerms(
            outcome.reason(),
            read.stream().map(Row::text).toList(),
            graph.allNodes,
            rows.stream()
                .filter(row -> row.at <= grounds.last() && saysSomething(row))
                .map(Row::text));
    String named =
        terms.subject(
            read.stream()
                .filter(row -> row.line != null || graph.sending(row.at).packet() != null)
                .map(row -> row.what)
                .toList());
    this.subject = subject(named, outcome.reason());
    this.relevance =
        new Relevance(
            graph,
            grounds,
            rows.stream()
                .filter(row -> row.at < grounds.last() && saysSomething(row))
                .filter(row -> hasSubject(row) || terms.weight(row.text()) > 1)
                .mapToInt(row -> row.at),
            operations.traffic,
            routine);
    findFollowUps();
    this.faults = Faults.count(graph.entries);
  }

  private List<String> subject(String named, String reason) {
    List<String> read = named.isEmpty() ? List.of() : List.of(named);
    List<String> retried =
        KeyTerms.has(reason, read)
            ? List.of()
            : RetriedRequest.terms(
                graph,
                rows.stream().filter(row -> isRequest(row) && row.at < grounds.last()).toList(),
                rows.stream().filter(this::saysSomething).map(Row::text).toList());
    return retried.isEmpty() || retried.contains(named) ? read : retried;
  }

  private boolean isRequest(Row row) {
    Connections.Side side = graph.sending(row.at).side();
    return row.isStep() && side != null && side.fromClient() && hasBytes(row) && saysSomething(row);
  }

  private void findFollowUps() {
    // It may ask the same server or another, such as a coordinator.
    Set<String> waiting = new HashSet<>();
    for (Row row : rows) {
      if (isRequest(row)) {
        List<String> keys =
            List.of(row.who, Steps.nodesOf(graph.entries.get(row.at).step()).get(0));
        if (waiting.removeAll(keys) && row.at < grounds.last()) {
          followUps.add(row);
        }
        if (KeyTerms.has(row.what, subject)) {
          waiting.addAll(keys);
        }
      }
    }
  }

  /** The piece of data that the failure is about; empty if none stands out. */
  String subject() {
    String name = subject.isEmpty() ? "" : subject.get(0);
    Pattern spelling = Pattern.compile(name.replace(" ", "\\P{Alnum}+"));
    return rows.stream()
        .filter(this::hasSubject)
        .flatMap(row -> spelling.matcher(row.text()).results())
        .map(MatchResult::group)
        .findFirst()
        .orElse(name);
  }

  boolean hasSubject(Row row) {
    return KeyTerms.has(row.text(), subject);
  }

  /** How much a part of a row's text has to do with the failure. */
  double worthOfText(String text) {
    return (KeyTerms.has(text, subject) ? SUBJECT : 0) + terms.weight(text);
  }

  /** Whether the verdict read what a row shows. An operation without an end is read as invoked. */
  boolean isGround(Row row) {
    return row.isStep()
        ? (grounds.contains(row.at) || grounds.contains(row.answer)) && !isOnlyInvocation(row)
        : row.isInvocation && row.isUnanswered;
  }

  /** Before the first fault, a setback is part of how the system starts. */
  boolean isSetback(Row row) {
    return row.significance == Significance.SETBACK
        && row.at <= grounds.last()
        && (faults == 0 || relevance.toFaults[row.at] > 0);
  }

  private boolean isOnlyInvocation(Row row) {
    Entry entry = graph.entries.get(row.at);
    return row.facts.isEmpty() && entry.operations().stream().anyMatch(operations::has);
  }

  private boolean saysSomething(Row row) {
    return !isIdle(row) && !row.isRoutine();
  }

  private boolean hasBytes(Row row) {
    Entry.Packet packet = graph.sending(row.at).packet();
    return packet == null || packet.length() > 0;
  }

  /** The best rows, the best first. */
  List<Row> best(int most) {
    double least = rows.size() <= most ? 0 : LEAST;
    PriorityQueue<Ranked> queue =
        new PriorityQueue<>(
            Comparator.comparingDouble(Ranked::worth).thenComparingInt(Ranked::order).reversed());
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      double worth = Math.max(worth(row), row.equals(lastWords.get(row.who)) ? LAST_WORDS : 0);
      if (worth > least) {
        queue.add(new Ranked(row, i, worth, worth));
      }
    }
    List<Row> best = new ArrayList<>();
    while (best.size() < most && !queue.isEmpty()) {
      Ranked next = queue.remove();
      double now = next.base >= TURN ? next.base : next.base * novelty(next.row);
      if (now >= next.worth) {
        best.add(next.row);
        List.of(next.row.text(), next.row.shape(), stepKey(next.row))
            .forEach(key -> chosen.merge(key, 1, Integer::sum));
      } else if (now > least) {
        queue.add(new Ranked(next.row, next.order, next.base, now));
      }
    }
    return best;
  }

  /** Whether it is on an unbroken chain of messages to the grounds. */
  boolean isDirect(Row row) {
    return relevance.direct.get(row.at) || relevance.direct.get(row.answer);
  }

  /** How often the run has a row with just this text, at the same nodes. */
  int repeats(Row row) {
    return count(textKey(row));
  }

  /** Whether a row shows neither a message worth the name nor any effect. */
  boolean isIdle(Row row) {
    Entry entry = graph.entries.get(row.at);
    Step step = entry.step();
    boolean onlyWakes =
        step instanceof Step.Fire fire
            && (fire.timer().equals(StepText.THREADS_TIMER)
                || fire.timer().equals(Machine.TIMER)
                || entry.sent().isEmpty());
    return row.isStep()
        && row.facts.isEmpty()
        && (onlyWakes
            || step instanceof Step.Wait
            || step instanceof Step.Boot
            || (step instanceof Step.Start && graph.isFirstStart(row.at))
            || Faults.isArmedCrash(step)
            || TraceRows.isPlumbing(graph, row.at));
  }

  private double novelty(Row row) {
    double novelty =
        Math.pow(SAME_TEXT, chosen.getOrDefault(row.text(), 0))
            * Math.pow(SAME_SHAPE, chosen.getOrDefault(row.shape(), 0));
    if (followUps.contains(row)) {
      return Math.pow(novelty, 0.1);
    } else if (row.isStep()
        && (hasSubject(row)
            || terms.weight(row.text()) >= 1
            || (isDirect(row) && (repeats(row) < OFTEN || !row.operation.isEmpty())))) {
      // Here it may be the very point that something happens again.
      return Math.pow(novelty, 0.25);
    }
    return novelty
        * (row.line == null ? 1 : Math.pow(SAME_STEP, chosen.getOrDefault(stepKey(row), 0)));
  }

  private double worth(Row row) {
    Entry entry = graph.entries.get(row.at);
    double near = Math.max(relevance.toGrounds[row.at], relevance.toGrounds[row.answer]);
    if (isGround(row)) {
      return GROUND + (double) row.at / graph.size();
    } else if (row.isInvocation) {
      // Where there is traffic, that shows when it began.
      return operations.traffic.isEmpty() ? OPERATION : 0;
    } else if (row.isStep() && (hasFailedExit(entry) || isVerdict(row))) {
      return TURN;
    } else if (row.isStep() && Faults.isStrike(entry)) {
      return worthOfFault(row, near);
    } else if (row.isStep() && relevance.isTurn(row.at)) {
      return near > 0 && faults <= FEW_FAULTS ? TURN : near > 0 ? 0.4 : 0.1;
    } else if (isIdle(row)) {
      return 0;
    } else if (row.isStep() && operations.others.get(row.at)) {
      return LEAST / 2;
    } else if (row.isRoutine()) {
      return isDirect(row) ? LEAST : LEAST / 2;
    } else if (!row.operation.isEmpty() && hasBytes(row)) {
      return OPERATION;
    }
    double worth = worthOfWork(row, near);
    boolean isEarlier = row.at <= grounds.last();
    if (isEarlier && hasSubject(row)) {
      return worth + SUBJECT;
    } else if (isSetback(row)) {
      return worth + SETBACK / Math.sqrt(count(shapeKey(row)));
    }
    return followUps.contains(row) ? Math.max(worth, FOLLOW_UP) : worth;
  }

  private double worthOfFault(Row row, double near) {
    if (Faults.continuesPartition(graph.entries, row.at)
        || (row.at > grounds.last() && !awaitsLiveness)) {
      return LEAST;
    }
    return faults <= MOST_FAULTS ? TURN : 0.6 + near;
  }

  /** Whether it is where the watch for a liveness property that has failed begins or ends. */
  private boolean isVerdict(Row row) {
    Step step = graph.entries.get(row.at).step();
    return awaitsLiveness
        && (step instanceof Step.Watch || step instanceof Step.Judge || step instanceof Step.Stuck);
  }

  private double worthOfWork(Row row, double near) {
    near = isDirect(row) ? Math.max(near, LEAST_IF_DIRECT) : near;
    double rarity = 1 / Math.sqrt(count(shapeKey(row)));
    double worth =
        near * (0.4 + 0.6 * rarity)
            + rarity * (0.15 + 0.45 * relevance.toFaults[row.at])
            + (subject.isEmpty() ? 0.7 : 0.25) * terms.weight(row.text());
    return worth * (near > 0 ? 1 : 0.3) * (row.line == null ? kind(row) : kind(row, row.line));
  }

  private double kind(Row row) {
    Entry entry = graph.entries.get(row.at);
    Entry.Packet packet = graph.sending(row.at).packet();
    if (packet != null && packet.length() == 0) {
      return packet.kind() == Entry.Packet.Kind.SYN ? 0.3 : 0.6;
    } else if (repeats(row) >= OFTEN) {
      return isDirect(row) ? 0.5 : 0.3;
    } else if (isDirect(row)) {
      return 1.5;
    }
    return entry.changes().isEmpty() && entry.operations().isEmpty() ? 1 : 1.3;
  }

  /** A step that prints much is one in which a program starts, and says what it always says. */
  private double kind(Row row, LogLine line) {
    double level =
        switch (line.level()) {
          case ERROR -> 1.6;
          case WARN, PLAIN -> 1.1;
          case INFO -> 0.8;
          case DEBUG -> 0.4;
        };

    return level
        * (isDirect(row) ? 1.5 : 1)
        * (isUsual(line) ? Math.min(1, Math.sqrt(3.0 / count(stepKey(row)))) : 1);
  }

  private static boolean isUsual(LogLine line) {
    return line.level().compareTo(LogLine.Level.PLAIN) < 0;
  }

  private static boolean hasFailedExit(Entry entry) {
    return Note.of(entry).stream().anyMatch(n -> n instanceof Note.Exit exit && exit.isFailure());
  }

  private int count(String key) {
    return counts.getOrDefault(key, 1);
  }

  private static String textKey(Row row) {
    return row.who + "\n" + row.text();
  }

  private static String shapeKey(Row row) {
    return row.who + "\t" + row.shape();
  }

  private static String stepKey(Row row) {
    return row.line == null ? "" : "step " + row.at;
  }
}
