package dev.orrery.internal.engine;

import dev.orrery.Addresses;
import dev.orrery.Bounds;
import dev.orrery.NodeId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The declared limits of an exhaustive search. */
public final class SearchBounds implements Bounds {
  OptionalInt losses = OptionalInt.empty();
  OptionalInt duplicates = OptionalInt.empty();
  final List<BooleanSupplier> within = new ArrayList<>();
  final List<List<NodeId>> interchangeable = new ArrayList<>();

  /** Null unless deadlock is a violation. */
  @Nullable BooleanSupplier finished;

  /** Zero when there is no clock. */
  long tick;

  long horizon;

  boolean leastVariedValues;

  SearchBounds() {}

  @Override
  public Bounds losses(int atMost) {
    losses = OptionalInt.of(Math.max(0, atMost));
    return this;
  }

  @Override
  public Bounds duplicates(int atMost) {
    duplicates = OptionalInt.of(Math.max(0, atMost));
    return this;
  }

  @Override
  public Bounds within(BooleanSupplier condition) {
    within.add(condition);
    return this;
  }

  @Override
  public Bounds time(Duration tick, Duration horizon) {
    if (tick.isNegative() || tick.isZero() || horizon.isNegative()) {
      throw new IllegalArgumentException("the tick must be positive, and the horizon not negative");
    }
    this.tick = tick.toNanos();
    this.horizon = horizon.toNanos();
    return this;
  }

  @Override
  public Bounds leastVariedValues() {
    leastVariedValues = true;
    return this;
  }

  @Override
  public Bounds interchangeable(Addresses nodes) {
    interchangeable.add(nodes.ids());
    return this;
  }

  @Override
  public Bounds noDeadlockUntil(BooleanSupplier finished) {
    this.finished = finished;
    return this;
  }

  public long horizon() {
    return horizon;
  }

  public boolean takesLeastVariedValues() {
    return leastVariedValues;
  }

  public OptionalInt mostDuplicates() {
    return duplicates;
  }

  public long tick() {
    return tick;
  }

  public @Nullable BooleanSupplier finished() {
    return finished;
  }

  public OptionalInt mostLosses() {
    return losses;
  }

  public List<List<NodeId>> interchangeableGroups() {
    return Collections.unmodifiableList(interchangeable);
  }

  public List<BooleanSupplier> conditions() {
    return Collections.unmodifiableList(within);
  }
}
