package dev.orrery.examples.microraft.stock;

import static dev.orrery.examples.microraft.stock.StockCluster.touches;
import static org.assertj.core.api.Assertions.assertThat;

import io.microraft.RaftEndpoint;
import io.microraft.model.message.PreVoteResponse;
import java.util.concurrent.atomic.AtomicInteger;

/** The pre-vote deadlock, without the simulator. */
public final class PreVoteDeadlock implements Runnable {
  @Override
  public void run() {
    try (StockCluster cluster = new StockCluster()) {
      RaftEndpoint old = cluster.firstLeader;
      RaftEndpoint candidate = cluster.followers.get(0);
      RaftEndpoint voter = cluster.followers.get(1);

      cluster.lose(
          (to, m) ->
              touches(old, to, m)
                  || (m.getSender().equals(voter) && !(m instanceof PreVoteResponse)));
      var _ = cluster.node(old).replicate("an entry that only the old leader has");
      cluster.await(
          "the voter is two terms ahead", () -> cluster.term(voter) >= cluster.term(old) + 2);
      cluster.await("the old leader steps down", () -> cluster.leader(old) == null);

      AtomicInteger refusals = new AtomicInteger();
      cluster.lose(
          (to, m) -> {
            boolean lost = touches(candidate, to, m);
            if (!lost && m instanceof PreVoteResponse response && !response.isGranted()) {
              refusals.incrementAndGet();
            }
            return lost;
          });
      cluster.await("the majority refuses itself again and again", () -> refusals.get() >= 40);
      assertThat(cluster.leader(old)).isNull();
      assertThat(cluster.leader(voter)).isNull();

      cluster.lose((to, m) -> false);
      cluster.await("the third member's return ends it", () -> cluster.leader(voter) != null);
    }
  }
}
