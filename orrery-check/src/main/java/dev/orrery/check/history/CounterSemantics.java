package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import org.jspecify.annotations.Nullable;

/** A whole number that is added to and read. */
record CounterSemantics(long start) implements Semantics<Long, CounterSemantics.Change> {
  /** Adds an amount, having seen the counter at {@code before} unless that is null. */
  record Change(@Nullable Long before, long amount) {}

  @Override
  public Long initial() {
    return start;
  }

  @Override
  public CounterSemantics startingAt(@Nullable Object value) {
    return new CounterSemantics(whole(value));
  }

  @Override
  public Change effect(History.Entry entry) {
    boolean done = entry.ending() == History.Ending.DONE;
    return switch (entry.function()) {
      case "read", "get" -> new Change(done ? whole(entry.result()) : null, 0);
      case "add" -> new Change(null, amount(entry));
      case "get-and-add" -> new Change(done ? whole(entry.result()) : null, amount(entry));
      case "add-and-get" ->
          new Change(done ? whole(entry.result()) - amount(entry) : null, amount(entry));
      default -> throw Semantics.noSuchFunction(entry, "read, add, get-and-add and add-and-get");
    };
  }

  private static long amount(History.Entry entry) {
    return entry.value() == null ? 1 : whole(entry.value());
  }

  private static long whole(@Nullable Object value) {
    if (Values.numeric(value) instanceof Long number) {
      return number;
    }
    throw new BadInputException("a counter deals in whole numbers, not " + Values.text(value));
  }

  @Override
  public @Nullable Long apply(Long state, Change change) {
    return change.before == null || change.before.equals(state) ? state + change.amount : null;
  }

  @Override
  public boolean observes(Change change) {
    return change.before != null;
  }

  @Override
  public boolean readsOnly(Change change) {
    return change.amount == 0;
  }
}
