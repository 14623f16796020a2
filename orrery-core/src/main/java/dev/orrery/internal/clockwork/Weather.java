package dev.orrery.internal.clockwork;

import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Wire;
import java.util.List;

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
    if (hasTail && wire.max() > wire.typical() && isInTail(message, bits)) {
      return Rng.logUniform(bits, wire.typical(), wire.max());
    }
    return wire.min() + Mix.below(bits, wire.typical() - wire.min() + 1);
  }

  private boolean isInTail(Envelope message, long bits) {
    if (strikes(Spell.Kind.DELAY, message, 1)) {
      machine.countFault("delay");
      return true;
    }
    return (bits & 0xFFFFFF) % ONE_IN_THE_TAIL == 0;
  }

  boolean loses(Envelope message) {
    return !spells.isEmpty()
        && machine.network.isLossy(message)
        && strikes(Spell.Kind.LOSS, message, message.channel.wire.link().loss());
  }

  boolean duplicates(Envelope message) {
    return !spells.isEmpty()
        && !message.isCopy
        && machine.network.isDuplicating(message)
        && strikes(Spell.Kind.DUPLICATION, message, message.channel.wire.link().duplication());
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
  private boolean strikes(Spell.Kind kind, Envelope message, double rate) {
    for (int i = 0; i < spells.size(); i++) {
      Spell spell = spells.get(i);
      if (isOn(spell, kind)
          && spell.covers(message)
          && luck(kind, message) < spell.strength() * rate) {
        return true;
      }
    }
    return false;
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
