package dev.orrery.internal.result;

import dev.orrery.internal.result.TraceRows.Row;
import dev.orrery.internal.spi.Machine;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedSet;

/**
 * Orders the rows of a trace by how much each would add to the explanation of its failure. A row is
 * worth more the nearer it lies to the grounds and the faults, the rarer its kind, and if it has
 * one of the {@link KeyTerms}. It is worth less for each like it that comes before it in the order.
 */
final class RowRanking {
  /** What is said this often on one link is routine. */
  private static final int OFTEN = 6;

  /**
   * With more than these, the list of faults must do for their ends; with twice as many, for most.
   */
  private static final int FEW_FAULTS = 3;

  private static final double GROUND = 100;
  private static final double TURN = 10;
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

  private final Relevance relevance;
  private final KeyTerms clues;
  private final long faults;

  RowRanking(CausalGraph graph, List<Row> rows, SortedSet<Integer> grounds, String reason) {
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
        .filter(row -> row.line == null && !isIdle(row) && count(shapeKey(row)) < OFTEN)
        .forEach(row -> routine.clear(row.at));
    this.clues =
        new KeyTerms(
            reason,
            rows.stream().filter(row -> grounds.contains(row.at)).map(Row::text).toList(),
            graph.allNodes,
            rows.stream().filter(row -> !isIdle(row)).map(Row::text));
    this.relevance =
        new Relevance(
            graph,
            grounds,
            rows.stream()
                .filter(
                    row -> row.at < grounds.last() && !isIdle(row) && clues.weight(row.text()) > 1)
                .mapToInt(row -> row.at),
            routine);
    this.faults = Faults.count(graph.entries);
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
    return row.line == null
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
    if (row.line == null && (isDirect(row) || clues.weight(row.text()) >= 1)) {
      // Here it may be the very point that something happens again.
      return Math.pow(novelty, 0.25);
    }
    return novelty
        * (row.line == null ? 1 : Math.pow(SAME_STEP, chosen.getOrDefault(stepKey(row), 0)));
  }

  private double worth(Row row) {
    Entry entry = graph.entries.get(row.at);
    double near = Math.max(relevance.toGrounds[row.at], relevance.toGrounds[row.answer]);
    if (row.line == null && (grounds.contains(row.at) || grounds.contains(row.answer))) {
      return GROUND + (double) row.at / graph.size();
    } else if (row.line == null && (Faults.isStrike(entry) || hasFailedExit(entry))) {
      return faults <= 2 * FEW_FAULTS || hasFailedExit(entry) ? TURN : 0.3 + near;
    } else if (row.line == null && relevance.isTurn(row.at)) {
      return near > 0 && faults <= FEW_FAULTS ? TURN : 0.5;
    } else if (isIdle(row)) {
      return 0;
    }
    near = isDirect(row) ? Math.max(near, LEAST_IF_DIRECT) : near;
    double rarity = 1 / Math.sqrt(count(shapeKey(row)));
    double worth =
        near * (0.4 + 0.6 * rarity)
            + rarity * (0.15 + 0.45 * relevance.toFaults[row.at])
            + 0.7 * clues.weight(row.text());
    return worth * (near > 0 ? 1 : 0.3) * (row.line == null ? kind(row) : kind(row, row.line));
  }

  private double kind(Row row) {
    Entry entry = graph.entries.get(row.at);
    Entry.Packet packet = graph.sending(row.at).packet();
    if (packet != null && packet.length() == 0) {
      return packet.kind() == Entry.Packet.Kind.SYN ? 0.3 : 0.6;
    } else if (isDirect(row)) {
      return 1.5;
    } else if (repeats(row) >= OFTEN) {
      return 0.3;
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
