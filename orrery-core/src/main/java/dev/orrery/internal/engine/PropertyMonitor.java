package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.evidence.Check;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.code.ConditionCode;
import dev.orrery.internal.util.code.StackTraces;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A system's properties, and what one run has shown of them. */
public final class PropertyMonitor {
  /** A named condition. */
  public record Named(String name, BooleanSupplier condition) {}

  /** A {@code leadsTo}, or with no cause an {@code eventually}. */
  public record Liveness(String name, @Nullable BooleanSupplier cause, BooleanSupplier effect) {}

  /** A history variable. */
  public static final class Memory<T> implements Supplier<T> {
    final UnaryOperator<T> update;
    private T value;

    Memory(T initial, UnaryOperator<T> update) {
      this.value = initial;
      this.update = update;
    }

    @Override
    public T get() {
      return value;
    }

    /** Takes up a value that this variable has had before. */
    @SuppressWarnings("unchecked")
    public void restore(Object former) {
      value = (T) former;
    }

    /** Evaluates the update, and keeps the value as it is. */
    boolean wouldChange() {
      return !value.equals(update.apply(value));
    }

    public void update() {
      value = requireNonNull(update.apply(value), "a history variable cannot be null");
    }
  }

  final List<Named> always = new ArrayList<>();
  final List<Named> sometimes = new ArrayList<>();
  final List<Liveness> liveness = new ArrayList<>();
  final List<Memory<?>> memories = new ArrayList<>();
  final Map<String, Check> checks = new LinkedHashMap<>();

  /** Every {@code sometimes} declared or marked so far, and whether this run has reached it. */
  final Map<String, Boolean> reached = new LinkedHashMap<>();

  private final Set<String> names = new HashSet<>();
  private final List<Named> unreached = new ArrayList<>();
  private final List<Liveness> leadsTo = new ArrayList<>();

  /** The {@code leadsTo} properties whose cause has held, and whose effect has not since. */
  private final Set<Liveness> owed = new HashSet<>();

  /** The properties that have not held since the watch began. */
  private final List<Liveness> watched = new ArrayList<>();

  /** The {@code leadsTo} properties whose cause has not held in this run. */
  final List<Liveness> neverCaused = new ArrayList<>(0);

  // The same as the lists, in the form that every step wants.
  private Named[] invariants = {};
  private Memory<?>[] variables = {};

  /** False while no property needs {@link #observe}. */
  private boolean observes;

  private int reachedCount;
  private boolean judged;

  /** The property that {@link #observe} is evaluating, to name it if it throws. */
  private String observed = "";

  /** Whether the definition has declared a property or a check, or the run has marked one. */
  boolean hasAny() {
    return canFail() || !reached.isEmpty();
  }

  /** Whether the definition has declared a property or a check that a run can break. */
  public boolean canFail() {
    return !(always.isEmpty() && liveness.isEmpty() && checks.isEmpty());
  }

  /** Whether some property says what must happen, and not only what must not. */
  boolean expectsProgress() {
    return !liveness.isEmpty() || !reached.isEmpty();
  }

  void always(String name, BooleanSupplier condition) {
    ConditionCode.register(condition);
    always.add(new Named(unique(name), condition));
    invariants = always.toArray(Named[]::new);
  }

  void remember(Memory<?> memory) {
    memories.add(memory);
    variables = memories.toArray(Memory<?>[]::new);
  }

  void sometimes(String name, @Nullable BooleanSupplier condition) {
    reached.put(unique(name), false);
    if (condition != null) {
      ConditionCode.register(condition);
      sometimes.add(new Named(name, condition));
      unreached.add(new Named(name, condition));
      observes = true;
    }
  }

  void liveness(String name, @Nullable BooleanSupplier cause, BooleanSupplier effect) {
    Liveness property = new Liveness(unique(name), cause, effect);
    ConditionCode.register(effect);
    liveness.add(property);
    observes = true;
    if (cause != null) {
      ConditionCode.register(cause);
      neverCaused.add(property);
      leadsTo.add(property);
    }
  }

  void check(String name, Check check) {
    checks.put(unique(name), check);
  }

  private String unique(String name) {
    if (!names.add(name)) {
      throw new IllegalArgumentException("two properties are named '" + name + "'");
    }
    return name;
  }

  void mark(String name, boolean holds) {
    if (!holds) {
      reached.putIfAbsent(name, false);
    } else if (!Boolean.TRUE.equals(reached.put(name, true))) {
      reachedCount++;
    }
  }

  /** How many {@code sometimes} properties this run has reached. */
  public int reachedCount() {
    return reachedCount;
  }

  /** Whether its cause has held in this run, and its effect has not since. */
  public boolean isOwed(Liveness property) {
    return owed.contains(property);
  }

  /** Whether liveness properties are being watched, and some have yet to hold. */
  boolean isWatching() {
    return !watched.isEmpty() && !judged;
  }

  /** The conditions that may be false without ending a run, by the names of their properties. */
  List<Named> optionalConditions() {
    List<Named> all = new ArrayList<>(sometimes);
    for (Liveness property : liveness) {
      all.add(new Named(property.name, property.effect));
      if (property.cause != null) {
        all.add(new Named(property.name, property.cause));
      }
    }
    return all;
  }

  /** Every function of the user's that is evaluated after a step. */
  List<Object> functions() {
    List<Object> all = new ArrayList<>();
    Stream.concat(always.stream(), optionalConditions().stream())
        .forEach(named -> all.add(named.condition));
    memories.forEach(memory -> all.add(memory.update));
    return all;
  }

  public boolean wasJudged() {
    return judged;
  }

  /** Evaluates what must be evaluated after a step. */
  @Nullable Failure afterStep() {
    String current = "a history variable";
    try {
      for (Memory<?> memory : variables) {
        memory.update();
      }
      for (Named property : invariants) {
        current = property.name;
        if (!property.condition.getAsBoolean()) {
          return Failure.violation(current, "");
        }
      }
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return thrownBy(current, e);
    }
    try {
      if (observes && !(unreached.isEmpty() && leadsTo.isEmpty() && watched.isEmpty())) {
        observe();
      }
      return null;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return thrownBy(observed, e);
    }
  }

  /** An assertion inside a property is its way of saying no. Anything else is a broken harness. */
  public static Failure thrownBy(String property, Throwable thrown) {
    return thrown instanceof AssertionError
        ? Failure.violation(property, StackTraces.describe(thrown))
        : Failure.error("the property '" + property + "' threw " + StackTraces.describe(thrown));
  }

  private void observe() {
    for (int i = unreached.size() - 1; i >= 0; i--) {
      if (holds(unreached.get(i).name, unreached.get(i).condition)) {
        mark(unreached.remove(i).name, true);
      }
    }
    if (!neverCaused.isEmpty()) {
      neverCaused.removeIf(property -> holds(property.name, requireNonNull(property.cause)));
    }
    for (Liveness property : leadsTo) {
      if (holds(property.name, property.effect)) {
        owed.remove(property);
      } else if (holds(property.name, requireNonNull(property.cause))) {
        owed.add(property);
      }
    }
    if (!watched.isEmpty()) {
      watched.removeIf(property -> holds(property.name, property.effect));
    }
  }

  private boolean holds(String name, BooleanSupplier condition) {
    observed = name;
    return condition.getAsBoolean();
  }

  void watch() {
    watched.clear();
    liveness.stream().filter(p -> p.cause == null || owed.contains(p)).forEach(watched::add);
  }

  /** The first liveness property that has not held since the watch began. */
  Optional<Liveness> judge() {
    judged = true;
    return watched.stream().findFirst();
  }

  /** Whether the system has declared a property or a check of this name. */
  public boolean declares(String name) {
    return names.contains(name);
  }

  public List<Liveness> livenessProperties() {
    return Collections.unmodifiableList(liveness);
  }

  public Map<String, Boolean> reached() {
    return Collections.unmodifiableMap(reached);
  }

  public List<Named> alwaysProperties() {
    return Collections.unmodifiableList(always);
  }

  public List<Liveness> neverCaused() {
    return Collections.unmodifiableList(neverCaused);
  }

  public Map<String, Check> checks() {
    return Collections.unmodifiableMap(checks);
  }

  public List<Memory<?>> memories() {
    return Collections.unmodifiableList(memories);
  }

  public List<Named> sometimesProperties() {
    return Collections.unmodifiableList(sometimes);
  }
}
