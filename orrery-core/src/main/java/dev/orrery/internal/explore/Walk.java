package dev.orrery.internal.explore;

import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  /** Walks until something breaks, nothing can happen, or it has made so many moves. */
  Walk run(Probe probe, int length) {
    Probe.View view = probe.view(start.state);
    while (view.failure() == null && !view.moves().isEmpty() && moves.size() < length) {
      Move move = choose(view.moves());
      moves.add(move);
      if (move.failure() != null) {
        failure = move.failure();
        return this;
      }
      view = probe.view(move.target);
    }
    failure = view.failure();
    return this;
  }

  private Move choose(List<Move> options) {
    Move chosen = options.get(0);
    double total = 0;
    for (Move move : options) {
      double weight = weight(move);
      total += weight;
      if (random.nextFraction() * total < weight) {
        chosen = move;
      }
    }
    return chosen;
  }

  @SuppressWarnings("EnumOrdinal") // only an index into this walk's own array
  private double weight(Move move) {
    if (move.isFault()) {
      return liking[move.kind.isFault() ? move.kind.ordinal() : Move.Kind.FAULT.ordinal()] / 20;
    }
    boolean slow = move.link() >= 0 && Mix.fraction(Mix.of(seed, move.link())) < slowShare;
    return move.kind == Move.Kind.DELIVERY ? (slow ? SLOW : 1) : liking[move.kind.ordinal()];
  }

  long hash() {
    return moves.stream().mapToLong(move -> move.print).reduce(start.print, Mix::fold);
  }
}
