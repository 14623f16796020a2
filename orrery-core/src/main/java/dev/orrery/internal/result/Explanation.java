package dev.orrery.internal.result;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.result.TraceRows.Row;
import dev.orrery.internal.util.values.Text;
import dev.orrery.internal.util.wire.Connections;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a run failed, told from its trace alone: what the property read, what each fault hit, and the
 * steps and lines of log on the way from the one to the other. The text and the report both show
 * it.
 */
public final class Explanation {
  /** The most rows that anybody shows. */
  public static final int MOST_ROWS = 60;

  /**
   * Of a node whose whole state was read, the steps of so many of the latest changes are grounds.
   */
  private static final int CHANGES_PER_NODE = 2;

  private static final int MOST_GROUNDS = 16;
  private static final int MOST_REPEATS = 4;
  private static final int MOST_PLACES = 3;
  private static final int REPEATED = 3;

  /**
   * A value at the end of the run.
   *
   * @param text empty if there is none
   * @param before what it was until that change
   * @param step the step in which it last changed; null if it is as it was from the start
   */
  public record Value(String field, String text, String before, @Nullable Long step) {}

  /** The values of one node. */
  public record Reading(String node, List<Value> values) {}

  /**
   * One row of the story.
   *
   * @param facts what came of it
   * @param isLog whether it is a line that a host printed in the step
   * @param mark {@code *}, {@code !}, {@code ?} or {@code >}, as in the {@link #legend}; or empty
   */
  public record Line(
      long step, long nanos, String who, String what, String facts, boolean isLog, String mark) {}

  private final Trace trace;
  private final CausalGraph graph;
  private final Faults faults;
  private final List<Reading> readings;
  private final SortedSet<Integer> grounds;
  private final List<Row> rows;
  private final RowRanking ranking;
  private final String subject;
  private final List<Row> best;

  /** Explains a trace that has at least one step. */
  public Explanation(Trace trace) {
    this.trace = trace;
    this.graph = new CausalGraph(trace);
    this.faults = new Faults(graph, trace.header());
    this.readings = FinalValues.of(trace);
    PointedOperations operations = new PointedOperations(graph, trace.outcome());
    this.grounds = findGrounds(operations);
    this.rows = TraceRows.of(graph, FinalValues.reads(trace), operations);
    this.ranking = new RowRanking(graph, rows, grounds, operations, trace.outcome());
    this.subject = ranking.subject();
    this.best = ranking.best(MOST_ROWS);
  }

  /** Whether the {@link #readings} are those of the property, and not just the last states. */
  public boolean knowsReads() {
    return !FinalValues.reads(trace).isEmpty();
  }

  /** None if a check has said what it went by. */
  public List<Reading> readings() {
    return trace.outcome().inputs().steps().isEmpty() ? readings : List.of();
  }

  /** The first faults, of {@link Faults#count} in all. */
  public List<Faults.Item> faults() {
    return faults.struck();
  }

  /**
   * The messages that chance lost, delayed or duplicated. Every long run has a few slow ones, which
   * are not worth a mention beside a fault unless its plan makes them slow.
   */
  public List<Faults.Item> mishaps() {
    JsonNode plan = trace.header().plan();
    return faults.byChance(
        plan == null
            || !plan.path("spells").isEmpty()
            || faults.struck().isEmpty()
            || TraceText.isShownWhole(trace));
  }

  /** What shrinking has shown of the faults, in words; empty if it has shown nothing. */
  public String necessity() {
    String without = Faults.count(trace.entries()) == 1 ? "without it" : "without any one of them";
    return switch (trace.header().about().getOrDefault(Faults.WITHOUT_ONE, "")) {
      case Faults.PASSES -> "the run passes " + without;
      case Faults.FAILS_OTHERWISE -> "the run does not fail in this way " + without;
      default -> "";
    };
  }

  public List<Faults.Item> exits() {
    return Exits.of(trace);
  }

  /** The numbers of the steps that the verdict rests on. */
  public List<Long> grounds() {
    return grounds.stream().map(at -> graph.entries.get(at).number()).toList();
  }

  /** The best rows, in the order of the run. */
  public List<Line> story(int most) {
    Set<Row> wanted = new HashSet<>(best.subList(0, Math.min(most, best.size())));
    List<Row> shown = rows.stream().filter(wanted::contains).toList();
    Set<String> interleaved = interleavedLinks(shown);
    Map<String, Integer> seen = new HashMap<>();
    shown.forEach(row -> seen.merge(row.who + row.text(), 1, Integer::sum));
    List<Line> lines = new ArrayList<>();
    for (Row row : shown) {
      Connections.Side side = row.isStep() ? graph.sending(row.at).side() : null;
      String who =
          row.who + (side != null && interleaved.contains(link(row)) ? " #" + side.ordinal() : "");
      int unshown = ranking.repeats(row) - seen.getOrDefault(row.who + row.text(), 0);
      lines.add(
          line(
              row, who, unshown >= REPEATED && row.operation.isEmpty() ? ranking.repeats(row) : 0));
    }
    return lines;
  }

  private Line line(Row row, String who, int times) {
    Entry entry = graph.entries.get(row.at);
    String facts =
        String.join("; ", row.facts) + (times > 0 ? " (" + times + " times in all)" : "");
    return new Line(
        entry.number(),
        entry.nanos(),
        who,
        (row.operation.isEmpty() ? "" : "[" + row.operation + "] ") + what(row),
        facts.strip(),
        row.line != null,
        mark(row));
  }

  private String what(Row row) {
    Entry entry = graph.entries.get(row.at);
    if (row.isStep() && entry.step() instanceof Step.Judge && watchBegins() >= 0) {
      return "time is up, and the property is still false";
    } else if (row.isStep() && faults.isKill(row.at)) {
      return "is killed";
    }
    // The list of faults has put its parts together, and knows how long it lasts.
    return faults().stream()
        .filter(
            fault -> row.isStep() && fault.step() == entry.number() && Steps.isFault(entry.step()))
        .map(Faults.Item::text)
        .filter(text -> text.startsWith(row.who + " " + row.what))
        .map(text -> text.substring(row.who.length() + 1))
        .findFirst()
        .orElse(row.what);
  }

  private String mark(Row row) {
    if (ranking.isGround(row)) {
      return "*";
    } else if (row.isStep()
        && (Faults.isStrike(graph.entries.get(row.at)) || faults.isKill(row.at))) {
      return "!";
    } else if (ranking.isSetback(row)) {
      return "?";
    }
    return ranking.hasSubject(row) ? ">" : "";
  }

  /** What the marks in some lines mean. */
  public String legend(List<Line> lines) {
    boolean knowsInputs = knowsReads() || !trace.outcome().inputs().steps().isEmpty();
    Map<String, String> meanings = new LinkedHashMap<>();
    meanings.put(
        "*",
        knowsInputs
            ? "what the verdict read"
            : graph.endsInJudgement() ? "the last changes" : "where it failed");
    meanings.put("!", "a fault");
    meanings.put("?", "an error, or something undone");
    meanings.put(">", "also about " + subject);
    meanings.keySet().retainAll(lines.stream().map(Line::mark).toList());
    if (lines.stream().anyMatch(Line::isLog)) {
      meanings.put("|", "printed");
    }
    return meanings.entrySet().stream()
        .map(mark -> mark.getKey() + " " + mark.getValue())
        .collect(joining("; "));
  }

  /** A text in so many characters, with the parts that have most to do with the failure. */
  String excerpt(String text, int width) {
    return Excerpt.of(text, width, ranking::worthOfText);
  }

  /**
   * The links on which the story goes back to a connection after a later one, and so must name
   * them.
   */
  private Set<String> interleavedLinks(List<Row> shown) {
    Map<String, Integer> newest = new HashMap<>();
    Set<String> interleaved = new HashSet<>();
    for (Row row : shown) {
      Connections.Side side = graph.sending(row.at).side();
      if (row.isStep()
          && side != null
          && newest.merge(link(row), side.ordinal(), Math::max) > side.ordinal()
          && (ranking.isDirect(row) || ranking.hasSubject(row))) {
        interleaved.add(link(row));
      }
    }
    return interleaved;
  }

  /** The client's address and the server's port of a row's connection. */
  private String link(Row row) {
    CausalGraph.Sending sending = graph.sending(row.at);
    Entry.Packet packet = Objects.requireNonNull(sending.packet());
    return Objects.requireNonNull(sending.side()).fromClient()
        ? packet.source() + " " + packet.destination() + ":" + packet.destinationPort()
        : packet.destination() + " " + packet.source() + ":" + packet.sourcePort();
  }

  /** What goes on while a liveness property fails to come true, the commonest first. */
  public List<String> repeats() {
    int watch = watchBegins();
    if (watch < 0) {
      return List.of();
    }
    Map<String, List<Row>> kinds =
        rows.stream()
            .filter(row -> row.at > watch && row.at < graph.size() - 1 && !ranking.isIdle(row))
            .collect(groupingBy(Row::shape, LinkedHashMap::new, toList()));
    Set<String> silent = new LinkedHashSet<>(trace.header().nodes());
    graph.entries.subList(watch, graph.size()).stream()
        .flatMap(entry -> entry.sent().stream())
        .forEach(sent -> silent.remove(sent.message().from()));
    return Stream.concat(
            kinds.values().stream()
                .filter(like -> like.size() > 1)
                .sorted(Comparator.comparingInt(like -> -like.size()))
                .limit(MOST_REPEATS)
                .map(Explanation::repeat),
            silent.isEmpty()
                ? Stream.of()
                : Stream.of("nothing is sent by " + String.join(", ", silent)))
        .toList();
  }

  private static String repeat(List<Row> like) {
    List<String> places = like.stream().map(row -> row.who).distinct().toList();
    return Text.count(like.size(), "time")
        + ": "
        + Text.clip(like.get(like.size() - 1).text(), 90)
        + "  ("
        + places.stream().limit(MOST_PLACES).collect(joining(", "))
        + (places.size() > MOST_PLACES ? ", ...)" : ")");
  }

  private int watchBegins() {
    if (!(graph.entries.get(graph.size() - 1).step() instanceof Step.Judge)
        || !trace.outcome().inputs().steps().isEmpty()) {
      return CausalGraph.NONE;
    }
    int at = graph.size() - 1;
    while (at >= 0 && !(graph.entries.get(at).step() instanceof Step.Watch)) {
      at--;
    }
    return at;
  }

  private SortedSet<Integer> findGrounds(PointedOperations operations) {
    SortedSet<Integer> found = new TreeSet<>();
    List<Long> pointedAt = trace.outcome().inputs().steps();
    pointedAt.forEach(number -> found.add(graph.indexOf(number)));
    // What a check reads of an operation is its answer.
    found.removeIf(
        at -> operations.invocations.get(at) && graph.entries.get(at).events().isEmpty());
    boolean judged = graph.endsInJudgement();
    if (pointedAt.isEmpty() && (knowsReads() || judged)) {
      readings.stream()
          .flatMap(
              node ->
                  node.values.stream()
                      .map(Value::step)
                      .filter(Objects::nonNull)
                      .distinct()
                      .sorted(Comparator.reverseOrder())
                      .limit(CHANGES_PER_NODE))
          .sorted(Comparator.reverseOrder())
          .limit(MOST_GROUNDS)
          .forEach(number -> found.add(graph.indexOf(number)));
      // What the faults left as it was is the lesser part of the story.
      int firstFault = faults().isEmpty() ? 0 : graph.indexOf(faults().get(0).step());
      if (!found.tailSet(firstFault).isEmpty()) {
        found.headSet(firstFault).clear();
      }
      FinalValues.rememberedSteps(trace).stream()
          .limit(MOST_GROUNDS)
          .forEach(number -> found.add(graph.indexOf(number)));
    }
    if (found.isEmpty() || (pointedAt.isEmpty() && !judged)) {
      found.add(graph.size() - 1);
    }
    return found;
  }
}
