package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of a model, and its fast paths.
 *
 * @param <S> its states, which have {@code equals}
 * @param <E> an operation with its result. Equal effects must act alike in every state.
 */
interface Semantics<S, E> {
  S initial();

  /**
   * Translates an entry that is done or unknown.
   *
   * @throws BadInputException if the model has no such operation
   */
  E effect(History.Entry entry);

  /** The next state, or null if the effect is impossible in this one. */
  @Nullable S apply(S state, E effect);

  /** Whether the effect leaves every state in which it is possible unchanged. */
  boolean readsOnly(E effect);

  /** Whether the effect, when it is done, tells anything about the state. */
  boolean observes(E effect);

  /** The same model with another initial value. */
  Semantics<S, E> startingAt(@Nullable Object value);

  default String describe(S state) {
    return Values.text(state);
  }

  /** About how many words of memory a state takes, so that the budget bounds memory too. */
  default int weight(S state) {
    if (state instanceof Collection<?> items) {
      return items.size();
    }
    return state instanceof Map<?, ?> map ? 4 * map.size() : 0;
  }

  /** Parts of one object's operations that can be checked separately. */
  default Collection<List<Op<E>>> split(List<Op<E>> ops) {
    return List.of(ops);
  }

  /** The answer of a near-linear algorithm, or null if there is none for these operations. */
  default @Nullable FastPathResult<E> shortcut(List<Op<E>> ops) {
    return null;
  }

  /** Maps states, and effects, that a history cannot tell apart to one of them. */
  record Merging<S, E>(UnaryOperator<S> states, UnaryOperator<E> effects) {}

  /** Merges what none of these operations can tell apart, now or after further steps. */
  default Merging<S, E> merging(List<Op<E>> ops) {
    return new Merging<>(state -> state, effect -> effect);
  }

  /** Whether the writer could be the source of what the reader saw. For explanations only. */
  default boolean supplies(E writer, E reader) {
    return false;
  }

  /** The error for a function that a model lacks. */
  static BadInputException noSuchFunction(History.Entry entry, String known) {
    return new BadInputException(
        "there is no function '" + entry.function() + "'; there are " + known);
  }
}
