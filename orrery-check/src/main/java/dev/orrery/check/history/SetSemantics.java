package dev.orrery.check.history;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set whose elements are added, removed, looked for, or read all at once. */
record SetSemantics(Set<Object> initial) implements Semantics<Set<Object>, SetSemantics.Use> {
  sealed interface Use {}

  /**
   * Concerns one element.
   *
   * @param before whether it was there, or null if that is unknown
   * @param after whether it is there afterwards, or null if that is as before
   */
  record OnElement(Object element, @Nullable Boolean before, @Nullable Boolean after)
      implements Use {}

  /** Reads the whole set. The elements are null if the result is unknown. */
  record Read(@Nullable Set<Object> elements) implements Use {}

  @Override
  public SetSemantics startingAt(@Nullable Object value) {
    return new SetSemantics(elements(value));
  }

  @Override
  public Use effect(History.Entry entry) {
    boolean done = entry.ending() == History.Ending.DONE;
    Boolean answer = (done && entry.result() instanceof Boolean result) ? result : null;
    return switch (entry.function()) {
      case "add" -> new OnElement(element(entry.value()), answer == null ? null : !answer, true);
      case "remove" -> new OnElement(element(entry.value()), answer, false);
      case "contains" -> {
        if (done && answer == null) {
          throw new BadInputException(
              "contains returns true or false, not " + Values.text(entry.result()));
        }
        yield new OnElement(element(entry.value()), answer, null);
      }
      case "read" -> new Read(done ? elements(requireNonNullElse(entry.result(), Set.of())) : null);
      default -> throw Semantics.noSuchFunction(entry, "add, remove, contains and read");
    };
  }

  private static Object element(@Nullable Object value) {
    Object element = Values.normal(value);
    if (element == null) {
      throw new BadInputException("a set cannot hold null");
    }
    return element;
  }

  private static Set<Object> elements(@Nullable Object value) {
    if (!(value instanceof Collection<?> items)) {
      throw new BadInputException("a set is given as a set or a list, not " + Values.text(value));
    }
    Set<Object> elements = new HashSet<>(2 * items.size());
    items.forEach(item -> elements.add(element(item)));
    return elements;
  }

  @Override
  public @Nullable Set<Object> apply(Set<Object> state, Use use) {
    if (use instanceof Read read) {
      return read.elements == null || read.elements.equals(state) ? state : null;
    }
    OnElement change = (OnElement) use;
    boolean present = state.contains(change.element);
    if (change.before != null && change.before != present) {
      return null;
    }
    if (change.after == null || change.after == present) {
      return state;
    }
    Set<Object> next = new HashSet<>(state);
    if (present) {
      next.remove(change.element);
    } else {
      next.add(change.element);
    }
    return next;
  }

  @Override
  public boolean observes(Use use) {
    return !(use instanceof OnElement change) || change.before != null;
  }

  @Override
  public boolean readsOnly(Use use) {
    return !(use instanceof OnElement change)
        || change.after == null
        || change.after.equals(change.before);
  }

  @Override
  public int weight(Set<Object> state) {
    return 4 * state.size();
  }

  /** Elements are independent unless the whole set is read. */
  @Override
  public Collection<List<Op<Use>>> split(List<Op<Use>> ops) {
    if (ops.stream().anyMatch(op -> op.effect() instanceof Read)) {
      return List.of(ops);
    }
    Map<Object, List<Op<Use>>> byElement = new LinkedHashMap<>();
    for (Op<Use> op : ops) {
      byElement.computeIfAbsent(((OnElement) op.effect()).element, e -> new ArrayList<>(2)).add(op);
    }
    return byElement.values();
  }

  @Override
  public @Nullable FastPathResult<Use> shortcut(List<Op<Use>> ops) {
    return initial.isEmpty() ? GrowingSet.decide(ops) : null;
  }
}
