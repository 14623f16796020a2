package dev.orrery.check.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The claim that one event makes about the spec: a sequence of actions, and what the state shows
 * between them. A rule is given a claim of nothing, and each method returns a longer one. Whatever
 * a claim leaves open, the checker searches over.
 *
 * @param <S> the spec's states
 */
public final class Claim<S> {
  /** One part of a claim. */
  sealed interface Stage<S> {}

  /** One of some actions, each given by its name or by a record of its arguments. */
  record Take<S>(Function<S, ? extends Iterable<?>> actions) implements Stage<S> {}

  record Show<S>(
      String field, Function<S, ? extends @Nullable Object> read, @Nullable Object logged)
      implements Stage<S> {}

  record Either<S>(List<Claim<S>> ways) implements Stage<S> {}

  private final String node;
  private final List<Record> held;
  private final List<Stage<S>> stages;

  Claim(String node, List<Record> held, List<Stage<S>> stages) {
    this.node = node;
    this.held = held;
    this.stages = stages;
  }

  /** The node that logged the event. */
  public String node() {
    return node;
  }

  /**
   * The node's events of a {@link TraceValidation#hold held} type since its last event with a rule,
   * oldest first.
   */
  public <E extends Record> List<E> held(Class<E> type) {
    return held.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Then the spec takes one of the actions with these names, with any arguments. */
  public Claim<S> takes(String action, String... alternatives) {
    List<String> names = Stream.concat(Stream.of(action), Stream.of(alternatives)).toList();
    return then(new Take<>(state -> names));
  }

  /** Then the spec takes the action that this record's class names, with it as the argument. */
  public Claim<S> takes(Record action) {
    List<Record> only = List.of(action);
    return then(new Take<>(state -> only));
  }

  /** Then the spec takes one of the actions that a function gives for the state. */
  public Claim<S> takesOneOf(Function<S, ? extends Iterable<? extends Record>> actions) {
    return then(new Take<>(actions));
  }

  /**
   * Then a part of the spec's state equals what was logged. Whole numbers of any type are compared
   * by value.
   *
   * @param field what a rejection calls that part
   */
  public Claim<S> shows(
      String field, Function<S, ? extends @Nullable Object> read, @Nullable Object logged) {
    return then(new Show<>(field, read, logged));
  }

  /** Then one thing happens, or another. Each function extends a claim of nothing. */
  public Claim<S> either(UnaryOperator<Claim<S>> one, UnaryOperator<Claim<S>> other) {
    Claim<S> nothing = new Claim<>(node, held, List.of());
    return then(new Either<>(List.of(one.apply(nothing), other.apply(nothing))));
  }

  /** Then something happens, or nothing does. */
  public Claim<S> perhaps(UnaryOperator<Claim<S>> something) {
    return either(UnaryOperator.identity(), something);
  }

  /** Whether some state could contradict this claim. Every state allows that nothing happens. */
  boolean demandsAnything() {
    return stages.stream()
        .anyMatch(
            stage ->
                !(stage instanceof Either<S> either)
                    || either.ways.stream().allMatch(Claim::demandsAnything));
  }

  List<Stage<S>> stages() {
    return stages;
  }

  private Claim<S> then(Stage<S> stage) {
    List<Stage<S>> longer = new ArrayList<>(stages);
    longer.add(stage);
    return new Claim<>(node, held, longer);
  }
}
