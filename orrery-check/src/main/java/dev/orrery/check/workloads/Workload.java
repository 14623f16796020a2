package dev.orrery.check.workloads;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Anomalies;
import dev.orrery.check.internal.Anomalies.Example;
import dev.orrery.check.internal.Operations;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One check of one history: its operations, and the anomalies found in them so far. */
final class Workload {
  /** An operation, with its place in the history. */
  record Op(int index, Entry entry) {
    boolean is(String function) {
      return entry.function().equals(function);
    }

    boolean done() {
      return entry.ending() == Ending.DONE;
    }

    boolean failed() {
      return entry.ending() == Ending.FAILED;
    }

    /** Whether this certainly took effect before the other began. */
    boolean precedes(Op other) {
      return done() && entry.ended() < other.entry.invoked();
    }

    @Override
    public String toString() {
      return PREFIX + (index + 1);
    }
  }

  private static final String PREFIX = "#";

  final List<Op> ops = new ArrayList<>();

  private final String model;
  private final Anomalies anomalies;

  /** Refuses a history that has other functions than these. */
  Workload(History history, String model, String... functions) {
    this.model = model;
    anomalies = new Anomalies(history, model, PREFIX);
    List<String> known = List.of(functions);
    for (Entry entry : history.entries()) {
      if (!known.contains(entry.function())) {
        throw Operations.noSuchFunction(entry, model, String.join(", ", known));
      }
      ops.add(new Op(ops.size(), entry));
    }
  }

  /** The operations of each independent object. */
  Collection<List<Op>> byKey() {
    Map<@Nullable Object, List<Op>> groups = new LinkedHashMap<>();
    for (Op op : ops) {
      groups.computeIfAbsent(Values.normal(op.entry.key()), key -> new ArrayList<>()).add(op);
    }
    return groups.values();
  }

  void report(String type, Supplier<String> why, Op... named) {
    anomalies.add(
        type,
        () ->
            new Example(
                why.get() + ".",
                Stream.of(named).map(Op::index).distinct().toArray(Integer[]::new)));
  }

  BadInputException misfit(Op op, String cause) {
    return Operations.misfit(op.entry, model, cause);
  }

  long whole(Op op, @Nullable Object value) {
    if (Values.numeric(value) instanceof Long number) {
      return number;
    }
    throw misfit(op, "expected a whole number, not " + Values.text(value));
  }

  /** A list or set that an operation has. Null stands for an empty one. */
  Collection<?> items(Op op, @Nullable Object value) {
    if (value != null && !(value instanceof Collection)) {
      throw misfit(op, "expected a list, not " + Values.text(value));
    }
    return value == null ? List.of() : (Collection<?>) value;
  }

  /** A violation if there is an anomaly, and otherwise the given finding. */
  Finding violationOr(Finding otherwise) {
    return anomalies.isEmpty()
        ? otherwise
        : anomalies.violation("the history breaks the rules of " + model);
  }

  /** A violation if there is an anomaly; otherwise a pass, unless nothing was observed. */
  Finding finding(boolean observed, String lacking) {
    return violationOr(
        observed ? Finding.passed() : Finding.vacuous("nothing was observed: " + lacking));
  }
}
