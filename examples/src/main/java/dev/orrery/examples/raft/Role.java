package dev.orrery.examples.raft;

/** The part that a node plays in its current term. */
public enum Role {
  /** A node that is new or has retired for good. It behaves like a follower. */
  NONE,
  FOLLOWER,
  PRE_VOTE_CANDIDATE,
  CANDIDATE,
  LEADER
}
