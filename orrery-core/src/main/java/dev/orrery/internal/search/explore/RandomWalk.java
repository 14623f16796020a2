package dev.orrery.internal.search.explore;

import dev.orrery.internal.search.explore.states.EnabledTransition;
import dev.orrery.internal.search.explore.states.InitialState;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.search.explore.states.StateTransition;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One random walk. Each draws a weight for each kind of transition, and which links are slow, since
 * failures hide where one message waits while many others go.
 */
final class RandomWalk {
  private static final double SLOW = 0.02;

  final InitialState start;
  final List<StateTransition> transitions = new ArrayList<>();
  @Nullable Failure failure;

  private final long seed;
  private final Rng random;
  private final double[] kindWeight = new double[StateTransition.Kind.values().length];
  private final double slowShare;

  RandomWalk(List<InitialState> starts, long seed) {
    this.seed = seed;
    this.random = new Rng(seed);
    this.start = random.pick(starts);
    this.slowShare = random.nextFraction() * 0.4;
    Arrays.setAll(kindWeight, kind -> random.logUniform(20, 3000) / 1000.0);
  }

  /**
   * Walks until something breaks, nothing can happen, or it has made so many transitions. A
   * transition that leaves the bounds is checked and then taken back, so that the walk goes on
   * inside them.
   */
  RandomWalk run(StateExpander expander, int length) {
    int[] state = start.state;
    StateExpander.Preview preview = expander.preview(state);
    failure = preview.failure();
    List<EnabledTransition> open = new ArrayList<>(preview.enabledTransitions());
    while (failure == null && !open.isEmpty() && transitions.size() < length) {
      EnabledTransition enabled = take(open, this::weight);
      List<StateTransition> outcomes = expander.follow(state, enabled);
      while (!outcomes.isEmpty()) {
        StateTransition transition =
            take(outcomes, pathTo -> pathTo.isFault() ? weightOfFault(pathTo.kind) : 1);
        preview =
            transition.failure() == null
                ? expander.preview(transition.target)
                : new StateExpander.Preview(transition.failure(), List.of(), false);
        if (!preview.outOfBounds()) {
          transitions.add(transition);
          failure = preview.failure();
          state = transition.target;
          open = new ArrayList<>(preview.enabledTransitions());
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

  private double weight(EnabledTransition enabled) {
    if (enabled.kind().isFault()) {
      return weightOfFault(enabled.kind());
    }
    boolean slow = enabled.link() >= 0 && Mix.fraction(Mix.of(seed, enabled.link())) < slowShare;
    return enabled.kind() == StateTransition.Kind.DELIVERY
        ? (slow ? SLOW : 1)
        : kindWeight(enabled.kind());
  }

  private double weightOfFault(StateTransition.Kind kind) {
    return kindWeight(kind.isFault() ? kind : StateTransition.Kind.FAULT) / 20;
  }

  @SuppressWarnings("EnumOrdinal") // only an index into this walk's own array
  private double kindWeight(StateTransition.Kind kind) {
    return kindWeight[kind.ordinal()];
  }

  long hash() {
    return transitions.stream()
        .mapToLong(transition -> transition.fingerprint)
        .reduce(start.fingerprint, Mix::fold);
  }
}
