package dev.orrery.benchmarks;

import dev.orrery.cases.microraft.Register;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An ordinary test of MicroRaft, which runs alike on a stock JVM and in a host. */
final class HostRaftTrial implements Transport {
  private static final int WRITES = 200;

  private record Endpoint(int number) implements RaftEndpoint {
    @Override
    public Object getId() {
      return number;
    }
  }

  private final Map<RaftEndpoint, RaftNode> nodes = new ConcurrentHashMap<>();

  /**
   * Three nodes with their default executor, clock and time-outs take writes, and half-way the
   * leader dies.
   */
  static void run() throws InterruptedException {
    new HostRaftTrial().test();
  }

  private void test() throws InterruptedException {
    List<RaftEndpoint> members = List.of(new Endpoint(1), new Endpoint(2), new Endpoint(3));
    for (RaftEndpoint member : members) {
      nodes.put(
          member,
          RaftNode.newBuilder()
              .setGroupId("benchmark")
              .setLocalEndpoint(member)
              .setInitialGroupMembers(members)
              .setTransport(this)
              .setStateMachine(new Register())
              .build());
    }
    nodes.values().forEach(node -> node.start().join());
    RaftNode leader = awaitLeader();
    for (int value = 1; value <= WRITES; value++) {
      if (value == WRITES / 2) {
        nodes.remove(leader.getLocalEndpoint());
        leader.terminate().join();
        leader = awaitLeader();
      }
      if (leader.<Integer>replicate(value).join().getResult() != value) {
        throw new IllegalStateException("write " + value + " was not applied");
      }
    }
    nodes.values().forEach(node -> node.terminate().join());
  }

  /** Waits until every node that is left names the same one of them as leader. */
  private RaftNode awaitLeader() throws InterruptedException {
    while (true) {
      Thread.sleep(100);
      for (RaftNode candidate : nodes.values()) {
        if (nodes.values().stream()
            .allMatch(
                node -> candidate.getLocalEndpoint().equals(node.getTerm().getLeaderEndpoint()))) {
          return candidate;
        }
      }
    }
  }

  @Override
  public void send(RaftEndpoint target, RaftMessage message) {
    RaftNode node = nodes.get(target);
    if (node != null) {
      node.handle(message);
    }
  }

  @Override
  public boolean isReachable(RaftEndpoint endpoint) {
    return nodes.containsKey(endpoint);
  }
}
