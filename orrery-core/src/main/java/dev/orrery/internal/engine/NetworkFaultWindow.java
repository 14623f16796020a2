package dev.orrery.internal.engine;

import dev.orrery.internal.util.values.Mix;

/**
 * A window of loss, delay or duplication: a fault that is no step of its own, but changes the odds
 * for a while.
 *
 * @param from when it begins, from the start of the search's part of the run
 * @param strength from 0 to 1; for loss and duplication, a share of the link's declared rate
 * @param reach the most that a delay adds to a typical latency, or 0 to draw from the link's tail
 */
public record NetworkFaultWindow(
    Kind kind, long from, long until, double strength, long reach, Scope scope, long seed) {
  /** What it does. */
  public enum Kind {
    LOSS,
    DUPLICATION,
    /** Moves messages into the tail of their link's latency. */
    DELAY,
    BUGGIFY
  }

  /** Which messages it affects: all, or those of about a third of the links, nodes or types. */
  public enum Scope {
    ALL,
    LINKS,
    SENDERS,
    RECEIVERS,
    TYPES
  }

  boolean covers(Envelope message) {
    long key =
        switch (scope) {
          case ALL -> 0;
          case LINKS -> message.channel.key;
          case SENDERS -> message.channel.from.key;
          case RECEIVERS -> message.channel.to.key;
          case TYPES -> message.shape.nameHash();
        };
    return scope == Scope.ALL || Mix.below(Mix.of(seed, key), 3) == 0;
  }

  /** This window, over another stretch. */
  public NetworkFaultWindow during(long newFrom, long newUntil) {
    return new NetworkFaultWindow(kind, newFrom, newUntil, strength, reach, scope, seed);
  }
}
