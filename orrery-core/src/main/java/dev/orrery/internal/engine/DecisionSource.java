package dev.orrery.internal.engine;

import dev.orrery.Choices;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the draws of a step come from: each node's own stream, unless the driver supplies them. */
public final class DecisionSource {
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

  private final Simulator simulator;
  private @Nullable Source source;
  private final Map<NodeState, Source> powerLosses = new HashMap<>();

  DecisionSource(Simulator simulator) {
    this.simulator = simulator;
  }

  /** Supplies the draws of the next step only. */
  public void supply(@Nullable Source source) {
    this.source = source;
  }

  /** Supplies the draws that decide what survives a node's next power loss, whenever it comes. */
  public void supplyPowerLoss(NodeState node, Source draws) {
    powerLosses.put(node, draws);
  }

  /** The chance for a power loss that strikes now. */
  Choices forPowerLoss(NodeState node) {
    Source supplied = powerLosses.remove(node);
    return bound ->
        supplied == null ? choice(node, bound) : drawn(supplied.choice(bound), node, bound);
  }

  long choice(NodeState node, long bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("a bound must be positive, got " + bound);
    }
    return drawn(source == null ? Source.UNDECIDED : source.choice(bound), node, bound);
  }

  long jitter(NodeState node, long bound) {
    return drawn(source == null ? Source.UNDECIDED : source.jitter(bound), node, bound);
  }

  boolean buggify(NodeState node, String point) {
    long draw = source == null ? Source.UNDECIDED : source.buggify();
    if (draw == Source.UNDECIDED) {
      draw = simulator.listener.buggify(node, point) ? 1 : 0;
    }
    return drawn(draw, node, 2) == 1;
  }

  private long drawn(long supplied, NodeState node, long bound) {
    long draw = supplied == Source.UNDECIDED ? node.random.nextLong(bound) : supplied;
    simulator.mix(draw);
    if (simulator.recorder != null) {
      simulator.recorder.drew(draw);
    }
    return draw;
  }
}
