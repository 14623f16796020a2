package dev.orrery.internal.clockwork;

import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides each message's latency and luck. A decision depends only on the seed, the link and the
 * message's number there, so a change on one link leaves every other alone.
 */
public final class Weather {
  private static final int ONE_IN_THE_TAIL = 100;

  /**
   * FoundationDB's odds: a quarter of the points are live in a run, and fire a quarter of the time.
   */
  private static final int ONE_POINT_IN = 4;

  private final Machine machine;
  private final long origin;
  private List<Spell> spells;
  private boolean hasTail;
  private long seed;
  private long buggifyCalls;

  private Weather(Machine machine, List<Spell> spells, boolean hasTail, long seed) {
    this.machine = machine;
    this.origin = machine.now();
    this.spells = spells;
    this.hasTail = hasTail;
    reseed(seed);
  }

  /** With long tails and these spells, whose times count from now. */
  public static Weather rough(Machine machine, List<Spell> spells, long seed) {
    return new Weather(machine, spells, true, seed);
  }

  /** With typical latencies and no bad luck. */
  public static Weather calm(Machine machine) {
    return new Weather(machine, List.of(), false, 0);
  }

  public void reseed(long newSeed) {
    seed = Mix.of(newSeed, "weather");
  }

  void calmDown() {
    spells = List.of();
    hasTail = false;
  }

  long seed() {
    return seed;
  }

  long latency(Envelope message) {
    Wire wire = message.channel.wire;
    long bits = Mix.scramble(seed + message.channel.key * (2 * message.number() + 1));
    long tail = hasTail ? wire.max() - wire.typical() : 0;
    if (tail > 0) {
      Spell delay = striking(Spell.Kind.DELAY, message, 1);
      if (delay != null) {
        machine.countFault("delay");
      }
      if (delay != null && delay.reach() > 0) {
        return wire.typical() + Mix.below(bits, Math.min(tail, delay.reach()) + 1);
      } else if (message.isCopy && (bits & 1) == 0) {
        // A copy does most harm once its receiver has moved on, so half take their time.
        return wire.typical() + Mix.below(bits, tail + 1);
      } else if (delay != null || (bits & 0xFFFFFF) % ONE_IN_THE_TAIL == 0) {
        return Rng.logUniform(bits, wire.typical(), wire.max());
      }
    }
    return wire.min() + Mix.below(bits, wire.typical() - wire.min() + 1);
  }

  boolean loses(Envelope message) {
    return !spells.isEmpty()
        && machine.network.isLossy(message)
        && striking(Spell.Kind.LOSS, message, message.channel.wire.link().loss()) != null;
  }

  boolean duplicates(Envelope message) {
    return !spells.isEmpty()
        && !message.isCopy
        && machine.network.isDuplicating(message)
        && striking(Spell.Kind.DUPLICATION, message, message.channel.wire.link().duplication())
            != null;
  }

  boolean buggifies(String point) {
    long luck = Mix.of(seed, ++buggifyCalls);
    for (Spell spell : spells) {
      if (isOn(spell, Spell.Kind.BUGGIFY)
          && Mix.below(Mix.of(spell.seed(), point), ONE_POINT_IN) == 0
          && Mix.below(luck, ONE_POINT_IN) == 0) {
        return true;
      }
    }
    return false;
  }

  /** Overlapping spells share one draw, so that together they stay within the declared rate. */
  private @Nullable Spell striking(Spell.Kind kind, Envelope message, double rate) {
    for (int i = 0; i < spells.size(); i++) {
      Spell spell = spells.get(i);
      if (isOn(spell, kind)
          && spell.covers(message)
          && luck(kind, message) < spell.strength() * rate) {
        return spell;
      }
    }
    return null;
  }

  private double luck(Spell.Kind kind, Envelope message) {
    long purpose = Mix.of(seed, kind.name().hashCode());
    return Mix.fraction(Mix.of(purpose + message.channel.key, message.number()));
  }

  private boolean isOn(Spell spell, Spell.Kind kind) {
    long time = machine.now() - origin;
    return spell.kind() == kind && spell.from() <= time && time < spell.until();
  }
}
