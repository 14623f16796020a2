package dev.orrery.examples.raft;

import static java.time.Duration.ofMillis;

import dev.orrery.Context;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.World;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What clients and operators ask of whichever node believes that it leads. */
record Workload(List<NodeId> founders, List<NodeId> everyNode) {
  void declare(World world, NodeGroup<RaftNode> nodes, Shape shape) {
    world
        .action("write", nodes, Workload::write)
        .when(RaftNode::isLeader)
        .every(shape.pace())
        .atMost(shape.writes() == Shape.NO_LIMIT ? Integer.MAX_VALUE : shape.writes());
    world
        .action("sign", nodes, RaftNode::sign)
        .when(Workload::needsSignature)
        .every(ofMillis(15))
        .fair();
    world
        .action("reconfigure", nodes, this::reconfigure)
        .when(RaftNode::isLeader)
        .every(ofMillis(500))
        .atMost(shape.changes());
    world
        .action("clean up", nodes, Workload::cleanUp)
        .when(node -> node.isLeader() && !node.membership().former().isEmpty())
        .every(ofMillis(100))
        .atMost(shape.changes());
    world
        .action("nominate", nodes, RaftNode::nominateSuccessor)
        .when(RaftNode::isLeader)
        .every(ofMillis(150))
        .atMost(shape.nominations());
  }

  /** Whether a node leads, and its log does not end in a signature of its own. */
  static boolean needsSignature(RaftNode node) {
    Log log = node.log();
    return node.isLeader()
        && (log.termAt(log.last()) != node.term() || log.lastSignature() != log.last());
  }

  private static void write(RaftNode leader, Context<RaftMessage> context) {
    leader.write(context, Payload.of("w" + (leader.log().last() + 1)));
  }

  private static void cleanUp(RaftNode leader, Context<RaftMessage> context) {
    leader.cleanUp(context, leader.membership().former());
  }

  /** Moves to any non-empty set of present members and new nodes. A removed node never returns. */
  private void reconfigure(RaftNode leader, Context<RaftMessage> context) {
    List<Configuration> history = Membership.configurations(founders, leader.log());
    Set<NodeId> removed = Membership.membersOf(history);
    history.getLast().members().forEach(removed::remove);
    List<NodeId> eligible = everyNode.stream().filter(node -> !removed.contains(node)).toList();
    long subset = 1 + context.random().nextLong((1L << eligible.size()) - 1);
    leader.reconfigure(
        context,
        IntStream.range(0, eligible.size())
            .filter(i -> (subset >> i & 1) == 1)
            .mapToObj(eligible::get)
            .toList());
  }
}
