package dev.orrery.examples.raft.scenarios;

import static dev.orrery.examples.raft.script.Cluster.N0;
import static dev.orrery.examples.raft.script.Cluster.N1;
import static dev.orrery.examples.raft.script.Cluster.N2;

import dev.orrery.Messages;
import dev.orrery.World;
import dev.orrery.examples.raft.RaftMessage.Append;
import dev.orrery.examples.raft.RaftMessage.PreVoteReply;
import dev.orrery.examples.raft.RaftMessage.VoteReply;
import dev.orrery.examples.raft.RaftMessage.VoteRequest;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.Settings;
import dev.orrery.examples.raft.script.Cluster;
import dev.orrery.run.Catalog.Item;
import java.util.List;

/** Votes and requests that arrive late, or twice. */
final class DelayedVotes {
  static final List<Item> ALL =
      List.of(
          new Item(
              "raft-late-vote",
              "A vote from an earlier term is not counted",
              DelayedVotes::lateVote),
          new Item(
              "raft-late-pre-vote",
              "A late pre-vote is not taken for a vote",
              DelayedVotes::latePreVote),
          new Item(
              "raft-duplicate-vote",
              "A vote that arrives twice counts once",
              DelayedVotes::duplicateVote),
          new Item(
              "raft-late-vote-request",
              "A vote binds even after its owner has timed out",
              DelayedVotes::lateRequest));

  private DelayedVotes() {}

  static void lateVote(World world) {
    Cluster raft = Cluster.leaderless(world, 3);
    raft.preVote(N0, N1);
    raft.script().deliver(Messages.link(N0, N1).ofType(VoteRequest.class));
    raft.script().hold(Messages.any().ofType(VoteReply.class));
    raft.script().deliver(Messages.link(N0, N2).ofType(VoteRequest.class));
    raft.network().dropPending(N2);

    raft.preVote(N0, N2);
    raft.assertTerm(N0, 2);
    raft.script().release(Messages.any());
    raft.script().deliver(Messages.link(N1, N0).ofType(VoteReply.class));
    raft.assertRole(N0, Role.CANDIDATE);
  }

  static void latePreVote(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.timeOut(N2);
    raft.network().dispatchOne(N2);
    raft.network().dispatchOne(N0);
    raft.assertRole(N2, Role.CANDIDATE);

    raft.script().deliver(Messages.link(N1, N2).ofType(PreVoteReply.class));
    raft.assertRole(N2, Role.CANDIDATE);
  }

  static void duplicateVote(World world) {
    Cluster raft = Cluster.leaderless(world, 5);
    raft.preVote(N0, N1, N2);
    raft.script().duplicate(Messages.link(N0, N1));
    raft.vote(N0, N1);
    raft.assertRole(N0, Role.CANDIDATE);

    raft.vote(N0, N2);
    raft.assertRole(N0, Role.LEADER);
  }

  /** With the bug {@code double-vote}, n1 votes twice and term 2 gets two leaders. */
  static void lateRequest(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.emitSignature(N0);
    raft.tick(N0, Settings.ELECTION_TIMEOUT);
    raft.network().dropPending(N0);

    raft.script().note("n0 and n2 both stand in term 2, and n1 elects n0");
    raft.preVote(N0, N1);
    raft.preVote(N2, N1);
    raft.vote(N0, N1);

    raft.script().note("n1 times out, then yields to a heartbeat that it has to reject");
    raft.timeOut(N1);
    raft.script().deliver(Messages.link(N0, N1).ofType(Append.class));
    raft.assertRole(N1, Role.FOLLOWER);

    raft.vote(N2, N1);
    raft.assertRole(N2, Role.CANDIDATE);
  }
}
