package dev.orrery.examples.raft;

import dev.orrery.World;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The decisions at which a bug can be planted. The methods are the correct rules, and each constant
 * but the first gets one of them wrong.
 */
public enum Rules {
  CORRECT,

  /**
   * A defect that CCF had: a candidate that yields to a leader of its own term forgets its vote.
   */
  DOUBLE_VOTE {
    @Override
    boolean clearsVote(int oldTerm, int newTerm) {
      return true;
    }
  },

  /** A defect that CCF had: a follower commits entries that the leader has not confirmed. */
  OVER_COMMIT {
    @Override
    int followerCommitLimit(RaftMessage.Append append) {
      return append.commit();
    }
  },

  /** Figure 8 of the Raft paper: a leader commits an earlier term's entry by counting replicas. */
  OLD_TERM_COMMIT {
    @Override
    boolean leaderMayCommit(int signatureTerm, int currentTerm) {
      return true;
    }
  },

  /** A vote is sent before it is safe from a power loss. */
  UNSYNCED_VOTE {
    @Override
    boolean syncsVote() {
      return false;
    }
  },

  /** A new configuration takes over at once, without the consent of the old. */
  NEWEST_CONFIG_ONLY {
    @Override
    List<Configuration> deciding(List<Configuration> active) {
      return List.of(active.getLast());
    }
  },

  /** A leader never resends what was acknowledged, though followers discard unsigned entries. */
  STUCK_FOLLOWER {
    @Override
    int resendAfter(int hint, int acknowledged) {
      return Math.max(hint, acknowledged);
    }
  };

  /** Asks for the parameter {@code bug}. */
  public static Rules chosenIn(World world) {
    return values()[
        BUGS.indexOf(world.option("bug", "the bug to plant", BUGS.toArray(String[]::new)))];
  }

  private static final List<String> BUGS = Stream.of(values()).map(Rules::bug).toList();

  /** The value of the parameter {@code bug} that selects these rules. */
  public String bug() {
    return this == CORRECT ? "none" : name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** A vote binds for the whole of its term. */
  boolean clearsVote(int oldTerm, int newTerm) {
    return newTerm > oldTerm;
  }

  /** Beyond the end of the message, the follower's log may differ from the leader's. */
  int followerCommitLimit(RaftMessage.Append append) {
    return Math.min(append.commit(), append.endIndex());
  }

  /** An earlier term's signature can be overwritten even when a majority holds it. */
  boolean leaderMayCommit(int signatureTerm, int currentTerm) {
    return signatureTerm == currentTerm;
  }

  /** A node that forgets its vote can give another. */
  boolean syncsVote() {
    return true;
  }

  /** Elections and commits need a majority in every active configuration. */
  List<Configuration> deciding(List<Configuration> active) {
    return active;
  }

  /**
   * A follower's hint outranks its earlier acknowledgement: it may have dropped an unsigned tail.
   */
  int resendAfter(int hint, int acknowledged) {
    return hint;
  }
}
