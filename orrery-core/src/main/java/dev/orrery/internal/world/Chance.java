package dev.orrery.internal.world;

import dev.orrery.Choices;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the draws of a step come from: each node's own stream, unless the driver supplies them. */
public final class Chance {
  /** Supplies the draws of a step. */
  public interface Source {
    /** Means that the source has nothing to say, and the node's stream decides. */
    long UNDECIDED = -1;

    long choice(long bound);

    /** The random part of a timer's delay. */
    default long jitter(long bound) {
      return choice(bound);
    }

    /** Whether a named point misbehaves: 1 or 0. */
    default long buggify() {
      return choice(2);
    }

    /** Gives recorded draws in order, for as long as they last. */
    static Source of(List<Long> draws) {
      Iterator<Long> rest = draws.iterator();
      return bound -> rest.hasNext() ? Math.floorMod(rest.next(), bound) : UNDECIDED;
    }
  }

  private final Machine machine;
  private @Nullable Source source;
  private final Map<Slot, Source> powerLosses = new HashMap<>();

  Chance(Machine machine) {
    this.machine = machine;
  }

  /** Supplies the draws of the next step only. */
  public void supply(@Nullable Source source) {
    this.source = source;
  }

  /** Supplies the draws that decide what survives a node's next power loss, whenever it comes. */
  public void supplyPowerLoss(Slot slot, Source draws) {
    powerLosses.put(slot, draws);
  }

  /** The chance for a power loss that strikes now. */
  Choices forPowerLoss(Slot slot) {
    Source supplied = powerLosses.remove(slot);
    return bound ->
        supplied == null ? choice(slot, bound) : drawn(supplied.choice(bound), slot, bound);
  }

  long choice(Slot slot, long bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("a bound must be positive, got " + bound);
    }
    return drawn(source == null ? Source.UNDECIDED : source.choice(bound), slot, bound);
  }

  long jitter(Slot slot, long bound) {
    return drawn(source == null ? Source.UNDECIDED : source.jitter(bound), slot, bound);
  }

  boolean buggify(Slot slot, String point) {
    long draw = source == null ? Source.UNDECIDED : source.buggify();
    if (draw == Source.UNDECIDED) {
      draw = machine.listener.buggify(slot, point) ? 1 : 0;
    }
    return drawn(draw, slot, 2) == 1;
  }

  private long drawn(long supplied, Slot slot, long bound) {
    long draw = supplied == Source.UNDECIDED ? slot.random.nextLong(bound) : supplied;
    machine.mix(draw);
    if (machine.recorder != null) {
      machine.recorder.drew(draw);
    }
    return draw;
  }
}
