package dev.orrery.check.transactions;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.check.internal.Anomalies;
import dev.orrery.check.internal.Anomalies.Example;
import dev.orrery.check.internal.Operations;
import dev.orrery.check.internal.Values;
import dev.orrery.check.transactions.VersionOrderSearch.Impossible;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the anomalies that a level forbids, and puts them into words. Numbers are accesses. */
final class Explanations {
  private static final int MOST_SENTENCES = 20;
  private static final int MOST_IN_DETAIL = 1_000;

  final Rules rules;

  private final IsolationLevel level;
  private final Accesses accesses;
  private final Anomalies anomalies;
  private final Set<Rules> broken = new LinkedHashSet<>();

  Explanations(History history, Accesses accesses, IsolationLevel level) {
    this.accesses = accesses;
    this.level = level;
    rules = level.rules();
    anomalies = new Anomalies(history, accesses.model(), "T");
  }

  boolean isEmpty() {
    return anomalies.isEmpty();
  }

  void garbageRead(int read, @Nullable Object value) {
    add(
        "garbage-read",
        Rules.ALWAYS,
        () -> read(read) + ", but nobody wrote " + Values.text(value) + " there",
        read);
  }

  void duplicateElement(int read, int write) {
    add(
        "duplicate-elements",
        Rules.ALWAYS,
        () -> read(read) + ", which has " + write(write) + " twice",
        read,
        write);
  }

  void appendsOutOfOrder(int read, int earlier, int later) {
    Supplier<String> why =
        () ->
            read(read)
                + ", where "
                + write(later)
                + " does not follow its append of "
                + value(earlier);
    add("incompatible-order", Rules.ALWAYS, why, read, later);
  }

  void incompatibleReads(int read, int other, boolean swapped) {
    Supplier<String> why =
        () -> read(read) + " and " + read(other) + ", and neither begins with the other";
    add("incompatible-order", swapped ? Rules.ALWAYS : Rules.COMMITTED, why, read, other);
  }

  void abortedRead(int read, int write) {
    Supplier<String> why =
        () -> read(read) + ", and so saw " + write(write) + ", but " + who(write) + " failed";
    add("G1a", Rules.COMMITTED, why, read, write);
  }

  void intermediateRead(int read, int write, int last) {
    Supplier<String> why =
        () ->
            read(read)
                + ", and so saw "
                + write(write)
                + " but not its later one of "
                + value(last);
    add("G1b", Rules.COMMITTED, why, read, write);
  }

  void futureRead(int read, int write) {
    Supplier<String> why = () -> read(read) + " before its own " + verb() + " of " + value(write);
    add("future-read", Rules.COMMITTED, why, read);
  }

  void missedOwnWrite(int read, int write) {
    Supplier<String> why =
        () ->
            read(read)
                + (accesses.lists ? ", which does not end as it must" : "")
                + " after its own "
                + verb()
                + " of "
                + value(write);
    add("internal", Rules.COMMITTED, why, read);
  }

  void changedRead(int earlier, int later) {
    Supplier<String> why =
        () -> read(earlier) + " and then " + value(later) + ", a change that is not its own";
    add("internal", Rules.SNAPSHOT, why, later);
  }

  void lostUpdate(int one, int other) {
    Supplier<String> why =
        () ->
            read(one)
                + " and "
                + read(other)
                + ", and both then wrote it, neither seeing the other";
    add("lost-update", Rules.SNAPSHOT, why, one, other);
  }

  private void add(String type, Rules forbiddenBy, Supplier<String> why, int... named) {
    if (rules.include(forbiddenBy)) {
      broken.add(forbiddenBy);
      anomalies.add(
          type,
          () ->
              new Example(
                  why.get() + ".",
                  IntStream.of(named)
                      .map(accesses::transaction)
                      .distinct()
                      .boxed()
                      .toArray(Integer[]::new)));
    }
  }

  void cycle(Cycle cycle, boolean shortest) {
    // Only where aborted writes are never read does a read show that its writer committed.
    boolean allDone =
        cycle.steps().stream().allMatch(step -> accesses.ending(step.from()) == Ending.DONE);
    Rules needed = cycle.forbiddenBy().and(allDone ? Rules.ALWAYS : Rules.COMMITTED);
    broken.add(rules.include(needed) ? needed : cycle.forbiddenBy());
    ObjectNode more = JsonNodeFactory.instance.objectNode();
    more.put("length", cycle.steps().size()).put("shortest", shortest).set("cycle", edges(cycle));
    String why =
        "a cycle of %s%s, each of which must come before the next"
                .formatted(
                    Text.count(cycle.steps().size(), "transaction"),
                    shortest ? "" : " (there may be a shorter one)")
            + sentences(cycle);
    anomalies.add(cycle.type(), () -> new Example(why, members(List.of(cycle)), more));
  }

  /**
   * The case that needs the strongest rules gives the name, since the others are plainer faults.
   */
  void noVersionOrder(Impossible proof) {
    broken.add(proof.rules());
    List<Cycle> cases = new ArrayList<>(proof.cases());
    cases.sort(Comparator.comparing((Cycle cycle) -> cycle.forbiddenBy().cycles()).reversed());
    ObjectNode more = JsonNodeFactory.instance.objectNode();
    more.put("length", cases.get(0).steps().size())
        .put("shortest", false)
        .set("cycle", edges(cases.get(0)));
    ArrayNode others = more.putArray("otherCases");
    cases.stream().skip(1).forEach(cycle -> others.add(edges(cycle)));
    String why =
        "no read shows the order of some writes, but every order closes a cycle. In one case"
            + cases.stream().map(this::sentences).collect(Collectors.joining("\nIn another"))
            + (proof.complete() ? "" : "\nThere are more cases.");
    anomalies.add(cases.get(0).type(), () -> new Example(why, members(cases), more));
  }

  private static List<Integer> members(List<Cycle> cycles) {
    return cycles.stream()
        .flatMap(cycle -> cycle.steps().stream().limit(MOST_IN_DETAIL))
        .flatMap(step -> Stream.of(step.from(), step.to()))
        .distinct()
        .toList();
  }

  private String sentences(Cycle cycle) {
    int left = cycle.steps().size() - MOST_SENTENCES;
    return cycle.steps().stream()
            .limit(MOST_SENTENCES)
            .map(step -> "\n    " + sentence(step))
            .collect(Collectors.joining("", ":", ""))
        + (left > 0 ? "\n    (" + Text.count(left) + " more)" : "");
  }

  private ArrayNode edges(Cycle cycle) {
    ArrayNode edges = JsonNodeFactory.instance.arrayNode();
    for (Dependency step :
        cycle.steps().subList(0, Math.min(cycle.steps().size(), MOST_IN_DETAIL))) {
      ObjectNode edge = edges.addObject().put("from", step.from()).put("to", step.to());
      edge.put("kind", Text.word(step.kind())).put("supposed", step.supposed());
      if (step.cause() != Ints.NONE) {
        edge.put("key", accesses.keyText(step.cause()));
      }
      edge.put("why", sentence(step));
    }
    return edges;
  }

  private String sentence(Dependency step) {
    String from = anomalies.name(step.from());
    String to = anomalies.name(step.to());
    int cause = step.cause();
    int effect = step.effect();
    return switch (step.kind()) {
      case WW ->
          (step.supposed() ? "Suppose that " : "")
              + "%s to %s came before %s."
                  .formatted(write(cause), accesses.keyText(cause), write(effect));
      case WR -> "%s was seen when %s.".formatted(write(cause), read(effect));
      case RW ->
          step.supposed()
              ? "%s. Suppose that %s came later, so that %s missed it."
                  .formatted(read(cause), write(effect), from)
              : "%s, and so missed %s.".formatted(read(cause), write(effect));
      case PROCESS ->
          "%s ended before %s began %s."
              .formatted(from, Operations.process(accesses.entries.get(step.from())), to);
      case REALTIME -> "%s ended before %s began.".formatted(from, to);
    };
  }

  private String read(int access) {
    return who(access) + " read " + accesses.keyText(access) + " = " + value(access);
  }

  private String write(int access) {
    return who(access) + "'s " + verb() + " of " + value(access);
  }

  private String verb() {
    return accesses.lists ? "append" : "write";
  }

  private String who(int access) {
    return anomalies.name(accesses.transaction(access));
  }

  private String value(int access) {
    Object value = accesses.value(access);
    return Values.text(value == null && accesses.lists ? List.of() : value);
  }

  /** The violation, with the levels that its anomalies rule out. */
  Finding violation() {
    List<IsolationLevel> ruledOut =
        Stream.of(IsolationLevel.values())
            .filter(other -> broken.stream().anyMatch(other.rules()::include))
            .toList();
    String weakest =
        ruledOut.stream()
            .filter(one -> ruledOut.stream().noneMatch(other -> isAbove(one, other)))
            .map(IsolationLevel::toString)
            .collect(Collectors.joining(", "));
    Finding finding = anomalies.violation("not " + level);
    ObjectNode detail = (ObjectNode) Objects.requireNonNull(finding.detail());
    ArrayNode names = detail.put("level", level.toString()).putArray("ruledOut");
    ruledOut.forEach(other -> names.add(other.toString()));
    String reason =
        finding.reason() + "\nThis is forbidden by " + weakest + " and every stronger level.";
    if (ruledOut.contains(IsolationLevel.REPEATABLE_READ)
        && !ruledOut.contains(IsolationLevel.SNAPSHOT_ISOLATION)) {
      reason +=
          "\nIt is not forbidden by snapshot-isolation, which some databases call REPEATABLE READ.";
    }
    return new Finding(finding.kind(), reason, detail, finding.events(), finding.operations());
  }

  /** Repeatable read and snapshot isolation count as apart, since with predicates they are. */
  private static boolean isAbove(IsolationLevel one, IsolationLevel other) {
    return one.compareTo(other) > 0
        && one.rules().include(other.rules())
        && !(one.name().endsWith("REPEATABLE_READ") && other.name().endsWith("SNAPSHOT_ISOLATION"));
  }
}
