package dev.orrery.check.history;

import dev.orrery.Call;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A model that a user gives as a function. */
record CustomSemantics<S>(
    S initial, BiFunction<S, Call, Model.Step<S>> function, Set<String> readers)
    implements Semantics<S, CustomSemantics.Answered> {
  /** A call, and its result if it is done. */
  record Answered(Call call, boolean done, @Nullable Object result) {}

  @Override
  public Semantics<S, Answered> startingAt(@Nullable Object value) {
    throw new IllegalStateException("this model's initial state is the one given to Model.of");
  }

  @Override
  public Answered effect(History.Entry entry) {
    boolean done = entry.ending() == History.Ending.DONE;
    Call call = new Call(entry.function(), entry.key(), entry.value());
    return new Answered(call, done, done ? Values.normal(entry.result()) : null);
  }

  @Override
  public @Nullable S apply(S state, Answered answered) {
    Model.Step<S> step = function.apply(state, answered.call);
    S next = step.next();
    if (next != null && readsOnly(answered) && !next.equals(state)) {
      throw new IllegalStateException(
          "'" + answered.call.function() + "' is declared to only read, but changes the state");
    }
    return !answered.done || step.allows(answered.result) ? next : null;
  }

  @Override
  public boolean observes(Answered answered) {
    if (readsOnly(answered)) {
      return true;
    }
    // The function is opaque, so it is tried: a call observes if it must return something, or if it
    // is impossible at the start or straight after itself, as taking a lock is.
    try {
      Model.Step<S> step = function.apply(initial, answered.call);
      S next = step.next();
      return step.returns()
          || next == null
          || function.apply(next, answered.call).next() == null
          || readers.isEmpty();
    } catch (RuntimeException e) {
      return true;
    }
  }

  @Override
  public boolean readsOnly(Answered answered) {
    return readers.contains(answered.call.function());
  }
}
