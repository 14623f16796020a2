package dev.orrery.examples.microraft.stock;

import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The pre-vote deadlock with MicroRaft's own threads, clock and chance, and none of Orrery. */
public final class PreVoteDeadlock implements Runnable {
  private static final int REFUSALS = 40;

  private record Member(String name) implements RaftEndpoint {
    @Override
    public Object getId() {
      return name;
    }
  }

  private final List<RaftEndpoint> members =
      List.of(new Member("a"), new Member("b"), new Member("c"));
  private final Map<RaftEndpoint, RaftNode> nodes = new ConcurrentHashMap<>();
  private final Semaphore traffic = new Semaphore(0);
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile BiPredicate<RaftEndpoint, RaftMessage> lost = (to, message) -> false;

  @Override
  public void run() {
    members.forEach(member -> nodes.put(member, build(member)));
    try {
      nodes.values().forEach(node -> node.start().join());
      deadlock();
    } finally {
      nodes.values().forEach(node -> node.terminate().join());
    }
  }

  private void deadlock() {
    await("all follow one leader", () -> members.stream().allMatch(m -> commitIndex(m) > 0));
    RaftEndpoint old = leader(members.getFirst());
    List<RaftEndpoint> others = members.stream().filter(member -> !member.equals(old)).toList();
    RaftEndpoint candidate = others.get(0);
    RaftEndpoint voter = others.get(1);

    lost =
        (to, m) ->
            touches(old, to, m) || (m.getSender().equals(voter) && !(m instanceof PreVoteResponse));
    var _ = nodes.get(old).replicate("an entry that only the old leader has");
    await("the voter is two terms ahead", () -> term(voter) >= term(old) + 2);
    await("the old leader steps down", () -> leader(old) == null);

    lost = (to, m) -> touches(candidate, to, m);
    refusals.set(0);
    await("the majority refuses itself again and again", () -> refusals.get() >= REFUSALS);
    assertThat(leader(old)).isNull();
    assertThat(leader(voter)).isNull();

    lost = (to, m) -> false;
    await("the third member's return ends it", () -> leader(voter) != null);
  }

  private static boolean touches(RaftEndpoint member, RaftEndpoint to, RaftMessage message) {
    return to.equals(member) || message.getSender().equals(member);
  }

  /** Looks again after each message that is sent. */
  private void await(String what, BooleanSupplier condition) {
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

  private RaftEndpoint leader(RaftEndpoint member) {
    return nodes.get(member).getTerm().getLeaderEndpoint();
  }

  private int term(RaftEndpoint member) {
    return nodes.get(member).getTerm().getTerm();
  }

  private long commitIndex(RaftEndpoint member) {
    return nodes.get(member).getReport().join().getCommitIndex();
  }

  private RaftNode build(RaftEndpoint member) {
    RaftConfig config =
        RaftConfig.newBuilder()
            .setLeaderHeartbeatPeriodSecs(1)
            .setLeaderHeartbeatTimeoutSecs(3)
            .setLeaderElectionTimeoutMillis(300)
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
        if (message instanceof PreVoteResponse response && !response.isGranted()) {
          refusals.incrementAndGet();
        }
        nodes.get(to).handle(message);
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
      chunks.accept("nothing");
    }

    @Override
    public void installSnapshot(long commitIndex, List<Object> chunks) {}

    @Override
    public Object getNewTermOperation() {
      return "new term";
    }
  }
}
