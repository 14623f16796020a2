package dev.orrery.internal.util.spec;

import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The declarations of a spec, for drivers and checks to read. */
public record Parts<S>(
    List<S> initial,
    List<Transition<S>> actions,
    List<Condition<S>> always,
    List<Condition<S>> sometimes,
    List<LeadsTo<S>> leadsTo,
    Predicate<S> within,
    Predicate<S> mayStop)
    implements SystemDefinition {

  /**
   * A named action, which gives all the states that can follow one; none where it is disabled.
   *
   * @param arguments how to take it with given arguments, if it takes any
   */
  public record Transition<S>(
      String name,
      boolean fair,
      Function<S, ? extends Iterable<S>> next,
      @Nullable Arguments<S, ?> arguments) {}

  /** The type of an action's arguments, and the states that can follow one, given any of them. */
  public record Arguments<S, A extends Record>(
      Class<A> type, BiFunction<S, A, ? extends Iterable<S>> next) {}

  /** A named condition on states. */
  public record Condition<S>(String name, Predicate<S> holds) {}

  /** Whenever the cause holds, the effect must hold then or later. */
  public record LeadsTo<S>(String name, Predicate<S> cause, Predicate<S> effect) {}

  /** The parts of a spec whose states are of this type, given what it is as a system. */
  @SuppressWarnings("unchecked")
  public static <S> Parts<S> of(SystemDefinition spec) {
    return (Parts<S>) spec;
  }

  @Override
  public void define(World world) {
    SpecNode.define(world, this);
  }
}
