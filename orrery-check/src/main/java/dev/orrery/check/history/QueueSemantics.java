package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue. */
record QueueSemantics(List<Object> initial) implements Semantics<List<Object>, QueueSemantics.Use> {
  sealed interface Use {}

  record Enqueue(Object item) implements Use {}

  record Dequeue(Object item) implements Use {}

  /** A dequeue that found nothing. */
  record FindEmpty() implements Use {}

  /** A dequeue whose result is unknown. */
  record DequeueAny() implements Use {}

  @Override
  public QueueSemantics startingAt(@Nullable Object value) {
    if (!(Values.normal(value) instanceof List<?> items) || items.contains(null)) {
      throw new BadInputException("a queue starts at a list of items, not " + Values.text(value));
    }
    return new QueueSemantics(List.copyOf(items));
  }

  @Override
  public Use effect(History.Entry entry) {
    if (entry.function().equals("enqueue")) {
      Object item = Values.normal(entry.value());
      if (item == null) {
        throw new BadInputException("a queue cannot hold null, which stands for empty");
      }
      return new Enqueue(item);
    } else if (!entry.function().equals("dequeue")) {
      throw Semantics.noSuchFunction(entry, "enqueue and dequeue");
    } else if (entry.ending() != History.Ending.DONE) {
      return new DequeueAny();
    }
    Object item = Values.normal(entry.result());
    return item == null ? new FindEmpty() : new Dequeue(item);
  }

  @Override
  public @Nullable List<Object> apply(List<Object> state, Use use) {
    if (use instanceof Enqueue enqueue) {
      List<Object> longer = new ArrayList<>(state);
      longer.add(enqueue.item);
      return longer;
    } else if (use instanceof FindEmpty) {
      return state.isEmpty() ? state : null;
    } else if (state.isEmpty()
        || (use instanceof Dequeue dequeue && !dequeue.item.equals(state.get(0)))) {
      return null;
    }
    return List.copyOf(state.subList(1, state.size()));
  }

  @Override
  public boolean observes(Use use) {
    return !(use instanceof Enqueue);
  }

  @Override
  public boolean readsOnly(Use use) {
    return use instanceof FindEmpty;
  }

  @Override
  public @Nullable FastPathResult<Use> shortcut(List<Op<Use>> ops) {
    return initial.isEmpty() ? UniqueQueue.decide(ops) : null;
  }

  @Override
  public boolean supplies(Use writer, Use reader) {
    return writer instanceof Enqueue in
        && reader instanceof Dequeue out
        && in.item.equals(out.item);
  }
}
