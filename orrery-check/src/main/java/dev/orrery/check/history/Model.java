package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.check.history.RegisterSemantics.Flavour;
import dev.orrery.check.internal.Values;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sequential specification of an object: its behaviour when operations run one at a time.
 * Operations on different {@link Call#key() keys} concern different objects of the model.
 *
 * <p>Values are compared with {@code equals}, except that integers of any type are compared by
 * value (1 is not 1.0), byte arrays by content, and an {@link Optional} stands for its content or
 * null.
 */
public final class Model {
  private static final List<Model> BUILT_IN =
      List.of(register(), casRegister(), multiRegister(), kv(), mutex(), set(), queue(), counter());

  private final String name;
  private final Semantics<?, ?> semantics;

  private Model(String name, Semantics<?, ?> semantics) {
    this.name = name;
    this.semantics = semantics;
  }

  /** {@code read} and {@code write} (or {@code get} and {@code put}) of a value, at first null. */
  public static Model register() {
    return new Model("register", new RegisterSemantics(Flavour.PLAIN, null));
  }

  /**
   * A register with {@code cas}, which takes the list {@code [expected, new]}. Its result is false
   * if it found another value, and otherwise true or null.
   */
  public static Model casRegister() {
    return new Model("cas-register", new RegisterSemantics(Flavour.CAS, null));
  }

  /**
   * Registers under transactions. {@code txn} takes a list of accesses such as {@code ["write",
   * "x", 1]}, {@code ["append", "y", 2]} and {@code ["read", "z", null]}, and returns that list
   * with the values read filled in.
   */
  public static Model multiRegister() {
    return new Model("multi-register", new MultiRegisterSemantics(null));
  }

  /**
   * A store with {@code get}, {@code put}, {@code delete}, {@code cas}, and {@code append} of text.
   * A missing key reads as null.
   */
  public static Model kv() {
    return new Model("kv", new RegisterSemantics(Flavour.KV, null));
  }

  /** {@code acquire} and {@code release}. A result of false says that the attempt was refused. */
  public static Model mutex() {
    return new Model("mutex", new MutexSemantics(false));
  }

  /**
   * {@code add}, {@code remove} and {@code contains} of an element, and {@code read} of them all.
   * The first two may return whether they changed the set.
   */
  public static Model set() {
    return new Model("set", new SetSemantics(Set.of()));
  }

  /** {@code enqueue} and {@code dequeue}, first in, first out. An empty queue gives null. */
  public static Model queue() {
    return new Model("queue", new QueueSemantics(List.of()));
  }

  /**
   * {@code read}, {@code add}, {@code get-and-add} and {@code add-and-get} of a number, at first 0.
   * Without an argument they add 1.
   */
  public static Model counter() {
    return new Model("counter", new CounterSemantics(0));
  }

  /** The names of the built-in models. */
  public static List<String> names() {
    return BUILT_IN.stream().map(Model::name).toList();
  }

  /** The built-in model of this name. */
  public static Model named(String name) {
    return BUILT_IN.stream()
        .filter(model -> model.name.equals(name))
        .findFirst()
        .orElseThrow(() -> BadInputException.unknown("model", name, names()));
  }

  /**
   * A model of your own.
   *
   * @param initial the first state. States must be immutable and have {@code equals}.
   * @param step what a call does in a state. It must depend on nothing else.
   * @param readers the functions that never change the state. Naming them speeds up the search.
   */
  public static <S> Model of(
      String name, S initial, BiFunction<S, Call, Step<S>> step, String... readers) {
    return new Model(name, new CustomSemantics<>(initial, step, Set.copyOf(List.of(readers))));
  }

  /**
   * This built-in model with another initial value. For a multi-register that is a map from
   * registers to values, or one value for them all.
   */
  public Model startingAt(@Nullable Object value) {
    return new Model(name, semantics.startingAt(value));
  }

  /** What reports call this model. */
  public String name() {
    return name;
  }

  Semantics<?, ?> semantics() {
    return semantics;
  }

  @Override
  public String toString() {
    return name;
  }

  /** What a call does in one state of a user's model. */
  public static final class Step<S> {
    private final @Nullable S next;
    private final boolean returns;
    private final @Nullable Object result;

    private Step(@Nullable S next, boolean returns, @Nullable Object result) {
      this.next = next;
      this.returns = returns;
      this.result = result;
    }

    /** The call leads to this state, whatever it returns. */
    public static <S> Step<S> to(S next) {
      return new Step<>(requireNonNull(next, "a state cannot be null"), false, null);
    }

    /** The call cannot take effect in this state, as when it would block. */
    public static <S> Step<S> impossible() {
      return new Step<>(null, false, null);
    }

    /** This step, in which the call must return this result. */
    public Step<S> returning(@Nullable Object result) {
      return new Step<>(next, true, Values.normal(result));
    }

    @Nullable S next() {
      return next;
    }

    boolean returns() {
      return returns;
    }

    boolean allows(@Nullable Object actual) {
      return !returns || Objects.equals(result, actual);
    }
  }
}
