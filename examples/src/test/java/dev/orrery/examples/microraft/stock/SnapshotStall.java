package dev.orrery.examples.microraft.stock;

import static dev.orrery.examples.microraft.stock.StockCluster.touches;
import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftEndpoint;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.RaftMessage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The stalled transfer of a snapshot, without the simulator. */
public final class SnapshotStall implements Runnable {
  @Override
  public void run() {
    try (StockCluster cluster = new StockCluster()) {
      RaftEndpoint laggard = cluster.followers.get(0);
      cluster.lose((to, m) -> touches(laggard, to, m));
      writePastASnapshot(cluster);

      AtomicReference<RaftMessage> late = new AtomicReference<>();
      cluster.lose(
          (to, m) -> {
            boolean chunk =
                m instanceof InstallSnapshotRequest request && request.getSnapshotChunk() != null;
            if (chunk && !m.getSender().equals(cluster.firstLeader)) {
              late.set(m);
            }
            return chunk || (late.get() != null && touches(laggard, to, m));
          });
      cluster.await(
          "the laggard gives up on the leader",
          () -> late.get() != null && cluster.leader(laggard) == null);
      cluster.node(laggard).handle(late.get());

      AtomicInteger offers = new AtomicInteger();
      cluster.lose(
          (to, m) -> {
            if (m instanceof InstallSnapshotRequest) {
              offers.incrementAndGet();
            }
            return false;
          });
      cluster.await("the leader offers its snapshot again and again", () -> offers.get() >= 6);
      assertThat(cluster.commitIndex(laggard)).isLessThan(StockCluster.SNAPSHOT_EVERY);

      writePastASnapshot(cluster);
      cluster.await(
          "a newer snapshot ends it",
          () -> cluster.commitIndex(laggard) > StockCluster.SNAPSHOT_EVERY);
    }
  }

  private static void writePastASnapshot(StockCluster cluster) {
    for (int i = 0; i < StockCluster.SNAPSHOT_EVERY; i++) {
      cluster.node(cluster.firstLeader).replicate("write").join();
    }
  }
}
