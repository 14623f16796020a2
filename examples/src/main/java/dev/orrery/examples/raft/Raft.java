package dev.orrery.examples.raft;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Latency;
import dev.orrery.Link;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The system {@code raft}: a cluster under a random workload and general faults. */
public final class Raft implements SystemDefinition {
  /** The property that the cluster recovers once faults stop. */
  public static final String PROGRESS = "progress after faults stop";

  private static final Duration FAULT_PHASE = ofSeconds(3);

  /**
   * Catching up is slow in this dialect: a leader acts on a rejection only at its next heartbeat,
   * and batches that overtake each other are rejected. A long divergence takes dozens of rounds.
   */
  private static final int HEARTBEATS_TO_HEAL = 60;

  @Override
  public void define(World world) {
    Rules rules = Rules.chosenIn(world);
    Shape shape = Shape.chosenIn(world);
    List<String> names =
        IntStream.range(0, shape.nodes() + shape.spares()).mapToObj(i -> "n" + i).toList();
    List<NodeId> founders = names.stream().limit(shape.nodes()).map(NodeId::new).toList();
    Settings settings =
        new Settings(
            rules,
            founders,
            shape.preVote(),
            shape.heartbeat(),
            Settings.CCF.jitter(),
            shape.batch(),
            shape.patient());
    NodeGroup<RaftNode> nodes = world.nodes(names, id -> new RaftNode(id, settings));

    new Workload(founders, nodes.ids()).declare(world, nodes, shape);
    allowFaults(world, shape);
    Safety.declare(world, nodes);
    if (!shape.small()) {
      world.eventually(PROGRESS, () -> nodes.any(node -> hasCommittedEverywhere(node, nodes)));
      Milestones.declare(world, shape.changes() > 0);
    }
    world.phases(FAULT_PHASE, shape.heartbeat().multipliedBy(HEARTBEATS_TO_HEAL).plusMillis(600));
    boundExhaustiveSearch(world, nodes, shape);
  }

  private static void allowFaults(World world, Shape shape) {
    Latency latency = Latency.longTail(ofMillis(1), ofMillis(5), ofSeconds(1));
    world.network(Link.unordered().latency(latency).loss(0.3).duplication(0.3));
    allow(world, shape.partitions(), Fault.partition(), Fault.clog());
    allow(world, shape.restarts(), Fault.restart());
    allow(world, shape.powerLosses(), Fault.powerLoss());
    allow(world, shape.pauses(), Fault.pause(), Fault.lateTimers());
  }

  private static void allow(World world, int limit, Fault... faults) {
    for (Fault fault : faults) {
      if (limit != 0) {
        world.allow(limit == Shape.NO_LIMIT ? fault : fault.atMost(limit));
      }
    }
  }

  /** Whether a node leads, has signed all it holds, and every member has committed all of it. */
  private static boolean hasCommittedEverywhere(RaftNode leader, NodeGroup<RaftNode> nodes) {
    int last = leader.log().last();
    if (!leader.isLeader() || leader.commit() != last || Workload.needsSignature(leader)) {
      return false;
    }
    return leader.membership().members().stream()
        .allMatch(member -> nodes.get(member).state().commit() == last);
  }

  /** Terms and messages are the only things that the workload's limits leave unbounded. */
  private static void boundExhaustiveSearch(World world, NodeGroup<RaftNode> nodes, Shape shape) {
    world
        .bounds()
        .duplicates(0)
        .within(() -> nodes.all(node -> node.term() <= shape.maxTerm()))
        .within(() -> world.inFlight().size() <= shape.maxInFlight());
  }
}
