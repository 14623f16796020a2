package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import java.util.BitSet;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The shared part of partial-order reduction: what it predicts of the nodes, and the check that the
 * predictions were right. {@link AmpleSets} and {@link DeadMessages} do the reducing.
 *
 * <p>Handlers are opaque, so their futures are predicted from a {@link LocalGraph} of the steps
 * seen so far. A pass of the search keeps one graph, and so its states do not depend on the
 * workers. If the steps that it adds refute a prediction on which it relied, it is made again. A
 * failure is real in any pass.
 *
 * <p>A pass with no refuted prediction has missed nothing. Take a shortest real path to a failure,
 * or to a step or a property's read of a node that the graph lacks. Up to its end it consists of
 * steps in the graph, for which the predictions hold, and so the pass has followed an equivalent
 * path.
 */
final class PartialOrderReduction {
  /** A step of one node, from which it was predicted never to return. */
  record Departure(LocalState before, LocalState after) {}

  /** A message that is in flight to a node in some state. */
  record Arrival(LocalState receiver, InternedMessage message) {}

  /** The predictions of one pass, and those of them on which it has relied. */
  static final class Pass {
    final LocalGraph graph;
    final Map<Arrival, Boolean> isDead = new ConcurrentHashMap<>();
    final Set<Arrival> absorbed = ConcurrentHashMap.newKeySet();
    final Set<Departure> departures = ConcurrentHashMap.newKeySet();
    final Set<Integer> unwatched = ConcurrentHashMap.newKeySet();

    /** The states of the nodes whose steps were put off. */
    final Set<LocalState> postponed = ConcurrentHashMap.newKeySet();

    private Pass(LocalGraph graph) {
      this.graph = graph;
    }
  }

  final LocalGraph.Builder seen;
  volatile Pass pass;

  PartialOrderReduction(Declarations world, SearchConfig config) {
    refuseWhatSeesOrder(world, config);
    this.seen = new LocalGraph.Builder(config.nodes);
    this.pass = new Pass(new LocalGraph(seen));
  }

  private static void refuseWhatSeesOrder(Declarations world, SearchConfig config) {
    if (config.isTimed()) {
      throw StateSpace.irreducible("the clock of bounds().time orders the steps of all nodes");
    } else if (world.timerRules.exist()) {
      throw StateSpace.irreducible(
          "the timerRule for '"
              + Collections.min(world.timerRules.prefixes())
              + "' reads the messages in flight");
    }
    for (FaultRule fault : world.faults) {
      Class<?> after = fault.after();
      if (after != null) {
        throw StateSpace.irreducible(
            "the fault '"
                + fault.kind().label()
                + "' must directly follow a delivery of "
                + after.getSimpleName());
      }
    }
  }

  /**
   * Begins a pass with all that has been seen, and says whether that refutes the last.
   *
   * @param deadMessages those of the calling worker
   */
  boolean beginPass(DeadMessages deadMessages) {
    Pass last = pass;
    LocalGraph graph = new LocalGraph(seen);
    pass = new Pass(graph);
    return (graph.hasJointSteps && !last.postponed.isEmpty())
        || last.unwatched.stream().anyMatch(graph::isWatched)
        || !last.departures.stream().allMatch(step -> graph.leavesForGood(step.before, step.after))
        || last.postponed.stream().anyMatch(local -> sendsFurther(local, last.graph, graph))
        || !last.absorbed.stream().allMatch(deadMessages::isDead);
  }

  private static boolean sendsFurther(LocalState local, LocalGraph before, LocalGraph after) {
    BitSet predicted = before.futureReceivers(local);
    return after.futureReceivers(local).stream().anyMatch(node -> !predicted.get(node));
  }
}
