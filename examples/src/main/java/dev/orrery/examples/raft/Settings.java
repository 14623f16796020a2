package dev.orrery.examples.raft;

import static java.time.Duration.ofMillis;

import dev.orrery.NodeId;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;

/**
 * How a node is set up. It is the same after a restart.
 *
 * @param founders the configuration at index 0, which nodes that join later must know too; empty if
 *     the cluster is {@link RaftNode#found founded} by one node
 * @param jitter how much sooner than {@link #ELECTION_TIMEOUT} its election timer may run out
 * @param batchLimit the most entries in one message
 * @param patient whether an append that it rejects still restarts its election timer, as in the
 *     Raft paper. CCF's nodes are not, which is only good enough on links that keep messages in
 *     order.
 */
public record Settings(
    Rules rules,
    List<NodeId> founders,
    boolean preVote,
    Duration heartbeat,
    Duration jitter,
    int batchLimit,
    boolean patient) {

  /** How long a follower waits for its leader, and a leader for a follower. */
  public static final Duration ELECTION_TIMEOUT = ofMillis(100);

  /** CCF's own settings. */
  public static final Settings CCF =
      new Settings(Rules.CORRECT, List.of(), true, ofMillis(10), ofMillis(50), 20, false);

  public Settings {
    founders = List.copyOf(new TreeSet<>(founders));
  }

  /** These settings with other rules. */
  public Settings withRules(Rules rules) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }

  /** These settings with a configuration at index 0. */
  public Settings withFounders(List<NodeId> founders) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }

  /** These settings with pre-vote on or off. */
  public Settings withPreVote(boolean preVote) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }

  /** These settings with another jitter. */
  public Settings withJitter(Duration jitter) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }

  /** These settings with another batch limit. */
  public Settings withBatchLimit(int batchLimit) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }

  /** These settings with patience on or off. */
  public Settings withPatience(boolean patient) {
    return new Settings(rules, founders, preVote, heartbeat, jitter, batchLimit, patient);
  }
}
