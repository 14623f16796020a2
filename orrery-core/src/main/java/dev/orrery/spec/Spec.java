package dev.orrery.spec;

import dev.orrery.SystemDefinition;
import dev.orrery.internal.util.spec.Parts;
import dev.orrery.internal.util.spec.Parts.Arguments;
import dev.orrery.internal.util.spec.Parts.Condition;
import dev.orrery.internal.util.spec.Parts.LeadsTo;
import dev.orrery.internal.util.spec.Parts.Transition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A state machine in plain Java. It can be explored by itself, and a trace can be validated against
 * it. Build one with {@link #startingAt}; each method returns a new spec.
 *
 * @param <S> its states: immutable values with {@code equals}, such as records
 */
public final class Spec<S> {
  private final Parts<S> parts;

  private Spec(Parts<S> parts) {
    this.parts = parts;
  }

  /** A spec with these initial states and no actions. */
  public static <S> Spec<S> startingAt(List<S> initial) {
    if (initial.isEmpty()) {
      throw new IllegalArgumentException("a spec needs an initial state");
    }
    return new Spec<>(
        new Parts<>(
            List.copyOf(initial),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            s -> true,
            s -> true));
  }

  /** Adds an action. */
  public Spec<S> action(String name, Function<S, ? extends Iterable<S>> next) {
    return with(new Transition<>(name, false, next, null));
  }

  /**
   * Adds an action whose arguments are a record, and whose name is that record's. A search tries
   * the choices, which can be few. Trace validation passes the arguments that were logged, whether
   * or not they are among them, so all conditions belong in {@code next}.
   */
  public <A extends Record> Spec<S> action(
      Class<A> type,
      Function<S, ? extends Iterable<A>> choices,
      BiFunction<S, A, ? extends Iterable<S>> next) {
    Function<S, List<S>> withEachChoice =
        state -> {
          List<S> successors = new ArrayList<>();
          choices.apply(state).forEach(c -> next.apply(state, c).forEach(successors::add));
          return successors;
        };
    return with(
        new Transition<>(type.getSimpleName(), false, withEachChoice, new Arguments<>(type, next)));
  }

  /** Adds an action that is taken if it stays enabled (weak fairness). */
  public Spec<S> fairAction(String name, Function<S, ? extends Iterable<S>> next) {
    return with(new Transition<>(name, true, next, null));
  }

  /** Adds a condition that every reachable state must meet. */
  public Spec<S> always(String name, Predicate<S> holds) {
    Parts<S> p = parts;
    var always = plus(p.always(), new Condition<>(name, holds));
    return new Spec<>(
        new Parts<>(
            p.initial(), p.actions(), always, p.sometimes(), p.leadsTo(), p.within(), p.mayStop()));
  }

  /** Adds a condition that some reachable state must meet. */
  public Spec<S> sometimes(String name, Predicate<S> holds) {
    Parts<S> p = parts;
    var sometimes = plus(p.sometimes(), new Condition<>(name, holds));
    return new Spec<>(
        new Parts<>(
            p.initial(), p.actions(), p.always(), sometimes, p.leadsTo(), p.within(), p.mayStop()));
  }

  /** Adds a condition that must come to hold, and keep coming back, in every fair behaviour. */
  public Spec<S> eventually(String name, Predicate<S> holds) {
    return leadsTo(name, state -> true, holds);
  }

  /** Adds that whenever the cause holds, the effect holds then or later. */
  public Spec<S> leadsTo(String name, Predicate<S> cause, Predicate<S> effect) {
    Parts<S> p = parts;
    var leadsTo = plus(p.leadsTo(), new LeadsTo<>(name, cause, effect));
    return new Spec<>(
        new Parts<>(
            p.initial(), p.actions(), p.always(), p.sometimes(), leadsTo, p.within(), p.mayStop()));
  }

  /** Bounds an exhaustive search: states outside are checked, and not searched beyond. */
  public Spec<S> within(Predicate<S> bound) {
    Parts<S> p = parts;
    Predicate<S> within = p.within().and(bound);
    return new Spec<>(
        new Parts<>(
            p.initial(), p.actions(), p.always(), p.sometimes(), p.leadsTo(), within, p.mayStop()));
  }

  /** Makes a state with no enabled action a violation, unless it is finished. */
  public Spec<S> noDeadlockUntil(Predicate<S> finished) {
    Parts<S> p = parts;
    return new Spec<>(
        new Parts<>(
            p.initial(),
            p.actions(),
            p.always(),
            p.sometimes(),
            p.leadsTo(),
            p.within(),
            finished));
  }

  /**
   * This spec as a system of one node, which any driver can run. Its states must be ones that a
   * node could hold.
   */
  public SystemDefinition asSystem() {
    return parts;
  }

  private Spec<S> with(Transition<S> action) {
    Parts<S> p = parts;
    var actions = plus(p.actions(), action);
    return new Spec<>(
        new Parts<>(
            p.initial(), actions, p.always(), p.sometimes(), p.leadsTo(), p.within(), p.mayStop()));
  }

  private static <T> List<T> plus(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
