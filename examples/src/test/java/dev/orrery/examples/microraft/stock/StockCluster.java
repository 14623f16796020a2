package dev.orrery.examples.microraft.stock;

import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Three nodes with MicroRaft's own threads, clock and chance, and none of Orrery. */
final class StockCluster implements AutoCloseable {
  static final int SNAPSHOT_EVERY = 5;

  private record Member(String name) implements RaftEndpoint {
    @Override
    public Object getId() {
      return name;
    }
  }

  final RaftEndpoint firstLeader;
  final List<RaftEndpoint> followers;

  private final List<RaftEndpoint> members =
      List.of(new Member("a"), new Member("b"), new Member("c"));
  private final Map<RaftEndpoint, RaftNode> nodes = new ConcurrentHashMap<>();
  private final Semaphore traffic = new Semaphore(0);
  private volatile BiPredicate<RaftEndpoint, RaftMessage> lost = (to, message) -> false;

  StockCluster() {
    members.forEach(member -> nodes.put(member, build(member)));
    nodes.values().forEach(node -> node.start().join());
    await("all follow one leader", () -> members.stream().allMatch(m -> commitIndex(m) > 0));
    firstLeader = leader(members.getFirst());
    followers = members.stream().filter(member -> !member.equals(firstLeader)).toList();
  }

  /** From now on loses the messages that meet a condition on their receiver and content. */
  void lose(BiPredicate<RaftEndpoint, RaftMessage> which) {
    lost = which;
  }

  static boolean touches(RaftEndpoint member, RaftEndpoint to, RaftMessage message) {
    return to.equals(member) || message.getSender().equals(member);
  }

  /** Looks again after each message that is sent. */
  void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    try {
      while (!condition.getAsBoolean()) {
        long left = deadline - System.nanoTime();
        assertThat(left > 0 && traffic.tryAcquire(left, TimeUnit.NANOSECONDS)).as(what).isTrue();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(what, e);
    }
  }

  RaftNode node(RaftEndpoint member) {
    return nodes.get(member);
  }

  RaftEndpoint leader(RaftEndpoint member) {
    return node(member).getTerm().getLeaderEndpoint();
  }

  int term(RaftEndpoint member) {
    return node(member).getTerm().getTerm();
  }

  long commitIndex(RaftEndpoint member) {
    return node(member).getReport().join().getCommitIndex();
  }

  @Override
  public void close() {
    nodes.values().forEach(node -> node.terminate().join());
  }

  private RaftNode build(RaftEndpoint member) {
    RaftConfig config =
        RaftConfig.newBuilder()
            .setLeaderHeartbeatPeriodSecs(1)
            .setLeaderHeartbeatTimeoutSecs(3)
            .setLeaderElectionTimeoutMillis(300)
            .setCommitCountToTakeSnapshot(SNAPSHOT_EVERY)
            .build();
    return RaftNode.newBuilder()
        .setGroupId("group")
        .setLocalEndpoint(member)
        .setInitialGroupMembers(members)
        .setConfig(config)
        .setTransport(new Firewall())
        .setStateMachine(new Stateless())
        .build();
  }

  private final class Firewall implements Transport {
    @Override
    public void send(RaftEndpoint to, RaftMessage message) {
      if (!lost.test(to, message)) {
        node(to).handle(message);
      }
      traffic.release();
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      return true;
    }
  }

  private static final class Stateless implements StateMachine {
    @Override
    public Object runOperation(long commitIndex, Object operation) {
      return operation;
    }

    @Override
    public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
      chunks.accept("first");
      chunks.accept("second");
    }

    @Override
    public void installSnapshot(long commitIndex, List<Object> chunks) {}

    @Override
    public Object getNewTermOperation() {
      return "new term";
    }
  }
}
