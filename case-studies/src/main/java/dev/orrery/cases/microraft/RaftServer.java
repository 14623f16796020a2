package dev.orrery.cases.microraft;

import dev.orrery.Call;
import dev.orrery.Operation;
import dev.orrery.ThisHost;
import io.microraft.Ordered;
import io.microraft.QueryPolicy;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftRole;
import io.microraft.exception.CannotReplicateException;
import io.microraft.exception.NotLeaderException;
import io.microraft.report.RaftNodeReport;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A process that embeds a MicroRaft node, and writes and reads through it while it leads. */
final class RaftServer {
  /** What the node last reported. */
  record Status(boolean leads, int term, long last, long commit) {}

  private static final int PATIENCE_SECONDS = 3;

  private final ThisHost host = ThisHost.get();
  private final RaftNode raft;

  private RaftServer(int snapshotEvery) throws IOException {
    SocketTransport transport = new SocketTransport();
    RaftConfig config =
        RaftConfig.newBuilder()
            .setLeaderHeartbeatPeriodSecs(1)
            .setLeaderHeartbeatTimeoutSecs(3)
            .setCommitCountToTakeSnapshot(snapshotEvery)
            .setRaftNodeReportPublishPeriodSecs(1)
            .build();
    raft =
        RaftNode.newBuilder()
            .setGroupId("register")
            .setLocalEndpoint(new SocketTransport.Endpoint(host.name()))
            .setInitialGroupMembers(
                host.group().stream().<RaftEndpoint>map(SocketTransport.Endpoint::new).toList())
            .setConfig(config)
            .setTransport(transport)
            .setStateMachine(new Register())
            .setRaftNodeReportListener(report -> host.publish("status", statusOf(report)))
            .build();
    transport.listen(raft::handle);
  }

  static void run(int snapshotEvery, int paceMillis) throws IOException, InterruptedException {
    new RaftServer(snapshotEvery).work(paceMillis);
  }

  private void work(int paceMillis) throws InterruptedException {
    raft.start().join();
    for (int count = 1; ; count++) {
      Thread.sleep(ThreadLocalRandom.current().nextInt(2 * paceMillis));
      if (!raft.getLocalEndpoint().equals(raft.getTerm().getLeaderEndpoint())) {
        continue;
      }
      if (ThreadLocalRandom.current().nextBoolean()) {
        int value = raft.getTerm().getTerm() * 1000 + count;
        await(host.invoke(Call.of("write", value)), raft.replicate(value));
      } else {
        await(
            host.invoke(Call.of("read")),
            raft.query(
                Register.READ, QueryPolicy.LINEARIZABLE, Optional.empty(), Optional.empty()));
      }
    }
  }

  private void await(Operation operation, Future<Ordered<Integer>> outcome)
      throws InterruptedException {
    try {
      int value = outcome.get(PATIENCE_SECONDS, TimeUnit.SECONDS).getResult();
      host.complete(operation, value == 0 ? null : value);
    } catch (ExecutionException | TimeoutException e) {
      if (e.getCause() instanceof NotLeaderException
          || e.getCause() instanceof CannotReplicateException) {
        host.fail(operation);
      } else {
        host.abandon(operation);
      }
    }
  }

  private static Status statusOf(RaftNodeReport report) {
    return new Status(
        report.getRole() == RaftRole.LEADER,
        report.getTerm().getTerm(),
        report.getLog().getLastLogOrSnapshotIndex(),
        report.getLog().getCommitIndex());
  }
}
