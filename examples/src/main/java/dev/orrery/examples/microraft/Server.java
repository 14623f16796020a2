package dev.orrery.examples.microraft;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import org.jspecify.annotations.Nullable;

/** A process that embeds a MicroRaft node, which replicates one register. */
public interface Server extends Node<Wire> {
  /** What {@link #digestAt} gives for an entry that this process has not seen. */
  long UNSEEN = 0;

  /** Makes the servers of one release. */
  interface Factory {
    /** A server that has not started. */
    Server create(Settings settings);
  }

  /** A Raft role. */
  enum Role {
    LEADER,
    CANDIDATE,
    FOLLOWER,
    LEARNER
  }

  /**
   * The state that traces show and properties read.
   *
   * @param preVoting whether it has a round of pre-votes open
   * @param last the index of the last entry in its log
   * @param snapshot the index of its snapshot, or zero
   * @param value the register, or null before the first write
   */
  record Status(
      Role role,
      int term,
      @Nullable NodeId leader,
      boolean preVoting,
      long last,
      long commit,
      long snapshot,
      @Nullable Integer value) {
    /** The status before the start. */
    public static final Status NEW = new Status(Role.FOLLOWER, 0, null, false, 0, 0, 0, null);
  }

  @Override
  Status view();

  /** Whether it believes that it leads. */
  default boolean leads() {
    return view().role() == Role.LEADER;
  }

  /** Starts a write of a value that no other leader writes, as a client operation. */
  void write(Context<Wire> context);

  /** Starts a linearizable read, as a client operation. */
  void read(Context<Wire> context);

  /** The index of the last entry applied to the register. */
  long applied();

  /** A digest of all the entries up to an applied one, or {@link #UNSEEN} behind a snapshot. */
  long digestAt(long index);
}
