package dev.orrery.examples.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.NodeId;
import dev.orrery.examples.raft.Audit.Replica;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Shows each property a state that breaks it, and a neighbouring one that does not. */
class SafetyTest {
  private static final NodeId A = new NodeId("a");
  private static final NodeId B = new NodeId("b");
  private static final LogEntry FIRST = new LogEntry.Signature(1);
  private static final LogEntry SECOND = new LogEntry.Signature(2);

  private static Replica leader(NodeId id, int term, LogEntry... log) {
    return new Replica(id, true, true, term, new Log(List.of(log)), 0, null);
  }

  private static Replica follower(NodeId id, int term, int commit, LogEntry... log) {
    return new Replica(id, true, false, term, new Log(List.of(log)), commit, null);
  }

  private static Audit seen(Replica... replicas) {
    return Audit.START.seeing(List.of(replicas));
  }

  @Test
  void aTermHasOneLeaderEvenAtDifferentTimes() {
    Audit before = seen(leader(A, 1));
    assertThat(before.seeing(List.of(leader(B, 2))).broken()).isEmpty();
    assertThat(before.seeing(List.of(leader(B, 1))).broken())
        .containsExactly(Safety.ONE_LEADER_PER_TERM);
  }

  @Test
  void logsThatDifferOnlyAfterANulDoNotMatch() {
    LogEntry one = new LogEntry.Data(1, Payload.of("x\0one"));
    LogEntry two = new LogEntry.Data(1, Payload.of("x\0two"));
    assertThat(seen(follower(A, 2, 0, one, FIRST), follower(B, 2, 0, one, SECOND)).broken())
        .isEmpty();
    assertThat(seen(follower(A, 2, 0, one, FIRST), follower(B, 2, 0, two, SECOND)).broken())
        .containsExactly(Safety.LOG_MATCHING);
  }

  @Test
  void aLeaderNeedsWhatWasCommittedUpToItsTerm() {
    Audit before = seen(follower(A, 2, 1, SECOND));
    assertThat(before.seeing(List.of(leader(B, 1))).broken()).isEmpty();
    assertThat(before.seeing(List.of(leader(B, 3))).broken())
        .containsExactly(Safety.LEADER_COMPLETENESS);
  }

  @Test
  void aCommittedEntryStaysAsItIs() {
    Audit before = seen(follower(A, 1, 1, FIRST));
    assertThat(before.seeing(List.of(follower(A, 2, 2, FIRST, SECOND))).broken()).isEmpty();
    assertThat(before.seeing(List.of(follower(A, 2, 1, SECOND))).broken())
        .containsExactly(Safety.COMMITTED_NEVER_CHANGES);
  }

  @Test
  void halfIsNoQuorum() {
    var both = new Configuration(0, List.of(A, B));
    Replica committer = new Replica(A, true, false, 1, new Log(List.of(FIRST)), 1, both);
    assertThat(seen(committer, follower(B, 1, 0, FIRST)).broken()).isEmpty();
    assertThat(seen(committer, follower(B, 1, 0)).broken())
        .containsExactly(Safety.COMMITTED_ON_QUORUM);
  }
}
