package dev.orrery.internal.explore;

import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Prospect;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One random walk. Each draws how much it likes each kind of move, and which links are slow, since
 * failures hide where one message waits while many others go.
 */
final class Walk {
  private static final double SLOW = 0.02;

  final Start start;
  final List<Move> moves = new ArrayList<>();
  @Nullable Failure failure;

  private final long seed;
  private final Rng random;
  private final double[] liking = new double[Move.Kind.values().length];
  private final double slowShare;

  Walk(List<Start> starts, long seed) {
    this.seed = seed;
    this.random = new Rng(seed);
    this.start = random.pick(starts);
    this.slowShare = random.nextFraction() * 0.4;
    Arrays.setAll(liking, kind -> random.logUniform(20, 3000) / 1000.0);
  }

  /**
   * Walks until something breaks, nothing can happen, or it has made so many moves. A move that
   * leaves the bounds is checked and then taken back, so that the walk goes on inside them.
   */
  Walk run(Probe probe, int length) {
    int[] state = start.state;
    Probe.Glance glance = probe.glance(state);
    failure = glance.failure();
    List<Prospect> open = new ArrayList<>(glance.prospects());
    while (failure == null && !open.isEmpty() && moves.size() < length) {
      Prospect prospect = take(open, this::weight);
      List<Move> ways = probe.follow(state, prospect);
      while (!ways.isEmpty()) {
        Move move = take(ways, way -> way.isFault() ? weightOfFault(way.kind) : 1);
        glance =
            move.failure() == null
                ? probe.glance(move.target)
                : new Probe.Glance(move.failure(), List.of(), false);
        if (!glance.outOfBounds()) {
          moves.add(move);
          failure = glance.failure();
          state = move.target;
          open = new ArrayList<>(glance.prospects());
          break;
        }
      }
    }
    return this;
  }

  /** Removes one option, chosen by weight. */
  private <T> T take(List<T> options, ToDoubleFunction<T> weights) {
    int chosen = 0;
    double total = 0;
    for (int i = 0; i < options.size(); i++) {
      double weight = weights.applyAsDouble(options.get(i));
      total += weight;
      if (random.nextFraction() * total < weight) {
        chosen = i;
      }
    }
    return options.remove(chosen);
  }

  private double weight(Prospect prospect) {
    if (prospect.kind().isFault()) {
      return weightOfFault(prospect.kind());
    }
    boolean slow = prospect.link() >= 0 && Mix.fraction(Mix.of(seed, prospect.link())) < slowShare;
    return prospect.kind() == Move.Kind.DELIVERY ? (slow ? SLOW : 1) : liking(prospect.kind());
  }

  private double weightOfFault(Move.Kind kind) {
    return liking(kind.isFault() ? kind : Move.Kind.FAULT) / 20;
  }

  @SuppressWarnings("EnumOrdinal") // only an index into this walk's own array
  private double liking(Move.Kind kind) {
    return liking[kind.ordinal()];
  }

  long hash() {
    return moves.stream().mapToLong(move -> move.print).reduce(start.print, Mix::fold);
  }
}
