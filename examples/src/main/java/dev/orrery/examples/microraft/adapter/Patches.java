package dev.orrery.examples.microraft.adapter;

import dev.orrery.examples.microraft.Wire;
import io.microraft.impl.RaftNodeImpl;
import io.microraft.impl.state.RaftState;

/** Works around the two bugs that 0.9 still has, so that a search can look past them. */
final class Patches {
  private Patches() {}

  /** Sees a message before MicroRaft does, and says whether to hand it on. */
  static boolean admit(RaftNodeImpl raft, Wire message) {
    RaftState state = raft.state();
    // A response carries either the term that was asked about, which is the next one, or its
    // sender's real term. MicroRaft fails to adopt the latter.
    if (message instanceof Wire.PreVoteResponse response
        && state.preCandidateState() != null
        && response.term() > state.term() + 1) {
      raft.toFollower(response.term());
    }
    // MicroRaft copes with a lost chunk, but not with one that comes while it knows no leader.
    return !(message instanceof Wire.InstallSnapshot snapshot
        && !snapshot.fromLeader()
        && state.leader() == null);
  }
}
