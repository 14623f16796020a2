package dev.orrery.check.itf;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.evidence.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes an implementation through the actions of an ITF trace, and compares its state with the
 * spec's at the start and after each one. Instances are immutable: each method returns a new one.
 *
 * @param <T> the implementation
 */
public final class ItfDriver<T> {
  private static final String ACTION_TAKEN = "mbt::actionTaken";

  private final Function<ItfStep, T> start;
  private final Map<String, BiConsumer<T, ItfStep>> actions;

  /** How to read each variable; empty for one that is ignored. */
  private final Map<String, Optional<Function<T, ? extends @Nullable Object>>> variables;

  private final @Nullable Function<ItfStep, String> naming;

  private ItfDriver(
      Function<ItfStep, T> start,
      Map<String, BiConsumer<T, ItfStep>> actions,
      Map<String, Optional<Function<T, ? extends @Nullable Object>>> variables,
      @Nullable Function<ItfStep, String> naming) {
    this.start = start;
    this.actions = actions;
    this.variables = variables;
    this.naming = naming;
  }

  /** A driver that makes a new implementation for each trace, given the initial state. */
  public static <T> ItfDriver<T> starting(Function<ItfStep, T> start) {
    return new ItfDriver<>(start, Map.of(), Map.of(), null);
  }

  /** Says how the implementation takes an action of the spec. */
  public ItfDriver<T> action(String name, BiConsumer<T, ItfStep> take) {
    return new ItfDriver<>(start, plus(actions, name, take), variables, naming);
  }

  /** Says what in the implementation must equal a variable of the spec. */
  public ItfDriver<T> variable(String name, Function<T, ? extends @Nullable Object> read) {
    return new ItfDriver<>(start, actions, plus(variables, name, Optional.of(read)), naming);
  }

  /** Leaves a variable out of the comparison. Each must be either compared or ignored. */
  public ItfDriver<T> ignore(String variable) {
    return new ItfDriver<>(start, actions, plus(variables, variable, Optional.empty()), naming);
  }

  /** Says which action a step took, for traces that were not written by Quint under --mbt. */
  public ItfDriver<T> actionNamedBy(Function<ItfStep, String> name) {
    return new ItfDriver<>(start, actions, variables, name);
  }

  /**
   * Drives a new implementation through a trace. It is a violation if a variable differs or an
   * action throws, and vacuous if there is no state, or no variable to compare.
   *
   * @throws BadInputException if the trace has an action or a variable that this driver does not
   */
  public Finding run(ItfTrace trace) {
    requireSameVariables(trace);
    if (trace.size() == 0 || variables.values().stream().allMatch(Optional::isEmpty)) {
      return Finding.vacuous(
          trace.size() == 0 ? "the trace has no states" : "no variable is compared");
    }
    T implementation = start.apply(new ItfStep(trace, 0));
    Finding finding = compare(implementation, trace, 0, "the initial state");
    for (int index = 1; index < trace.size() && finding.kind() == Finding.Kind.PASSED; index++) {
      finding = take(implementation, trace, new ItfStep(trace, index));
    }
    return finding;
  }

  private void requireSameVariables(ItfTrace trace) {
    for (String variable : variables.keySet()) {
      if (!trace.variables().contains(variable)) {
        throw unknown(trace, "variable", variable, trace.variables());
      }
    }
    for (String variable : trace.variables()) {
      if (!variables.containsKey(variable)) {
        throw new BadInputException(
            trace.file()
                + ": the driver neither compares nor ignores the variable '"
                + variable
                + "'");
      }
    }
  }

  private Finding take(T implementation, ItfTrace trace, ItfStep step) {
    String name = actionName(trace, step);
    BiConsumer<T, ItfStep> action = actions.get(name);
    if (action == null) {
      throw unknown(trace, "action", name, actions.keySet());
    }
    try {
      action.accept(implementation, step);
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      return violation(trace, step.index(), name + step.picks(), "threw " + e, List.of());
    }
    return compare(implementation, trace, step.index(), name + step.picks());
  }

  private String actionName(ItfTrace trace, ItfStep step) {
    if (naming == null && !trace.state(step.index()).has(ACTION_TAKEN)) {
      throw new BadInputException(
          trace.file()
              + ": the trace does not name its actions; run Quint with --mbt, or use"
              + " actionNamedBy");
    }
    return naming == null ? step.after(ACTION_TAKEN, String.class) : naming.apply(step);
  }

  private Finding compare(T implementation, ItfTrace trace, int index, String action) {
    List<Comparison.Difference> differences = new ArrayList<>();
    variables.forEach(
        (name, read) ->
            read.ifPresent(
                reader ->
                    differences.addAll(
                        Comparison.between(
                            name, trace.state(index).get(name), reader.apply(implementation)))));
    return differences.isEmpty()
        ? Finding.passed()
        : violation(trace, index, action, "differs from the spec", differences);
  }

  private static Finding violation(
      ItfTrace trace,
      int index,
      String action,
      String what,
      List<Comparison.Difference> differences) {
    StringBuilder reason = new StringBuilder();
    reason
        .append(trace.file().getFileName())
        .append(": at step ")
        .append(index)
        .append(", ")
        .append(action);
    reason.append(", the implementation ").append(what);
    ObjectNode detail = JsonNodeFactory.instance.objectNode();
    ArrayNode fields =
        detail
            .put("kind", "itf")
            .put("version", 1)
            .put("step", index)
            .put("action", action)
            .putArray("fields");
    for (Comparison.Difference d : differences) {
      reason
          .append("\n  ")
          .append(d.path())
          .append(": spec ")
          .append(d.spec())
          .append(", implementation ")
          .append(d.implementation());
      fields
          .addObject()
          .put("name", d.path())
          .put("spec", d.spec())
          .put("implementation", d.implementation());
    }
    return Finding.violated(reason.toString()).with(detail);
  }

  private static BadInputException unknown(
      ItfTrace trace, String what, String name, Collection<String> known) {
    return new BadInputException(
        trace.file() + ": " + BadInputException.unknown(what, name, known).getMessage());
  }

  private static <V> Map<String, V> plus(Map<String, V> map, String name, V value) {
    Map<String, V> more = new LinkedHashMap<>(map);
    if (more.put(name, value) != null) {
      throw new IllegalArgumentException("'" + name + "' is given twice");
    }
    return more;
  }
}
