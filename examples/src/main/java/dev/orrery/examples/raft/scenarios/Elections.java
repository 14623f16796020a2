package dev.orrery.examples.raft.scenarios;

import static dev.orrery.examples.raft.script.Cluster.N0;
import static dev.orrery.examples.raft.script.Cluster.N1;
import static dev.orrery.examples.raft.script.Cluster.N2;
import static dev.orrery.examples.raft.script.Cluster.N3;
import static java.time.Duration.ofMillis;

import dev.orrery.World;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.Settings;
import dev.orrery.examples.raft.script.Cluster;
import dev.orrery.run.Catalog.Item;
import java.util.List;

/** Who may lead, and when a leader goes. */
final class Elections {
  static final List<Item> ALL =
      List.of(
          new Item(
              "raft-first-election", "A pre-vote, then a vote, makes a leader", Elections::first),
          new Item(
              "raft-split-vote",
              "A tied election is settled in the next term",
              Elections::splitVote),
          new Item(
              "raft-stale-candidate",
              "A node that lacks a signature cannot win",
              Elections::staleCandidate),
          new Item(
              "raft-unsigned-tail",
              "Unsigned entries count for nothing in an election",
              Elections::unsignedTail),
          new Item(
              "raft-pre-vote",
              "A node that was cut off does not depose the leader",
              Elections::preVote),
          new Item("raft-no-pre-vote", "Without pre-vote, it does", Elections::noPreVote),
          new Item(
              "raft-check-quorum",
              "A leader that hears no majority resigns",
              Elections::checkQuorum),
          new Item(
              "raft-nomination",
              "A leader hands over to the peer that is furthest on",
              Elections::nomination));

  private Elections() {}

  static void first(World world) {
    Cluster raft = Cluster.leaderless(world, 3);
    raft.timeOut(N1);
    raft.assertRole(N1, Role.PRE_VOTE_CANDIDATE);
    raft.assertTerm(N1, 0);

    raft.script().deliverRound();
    raft.script().deliverRound();
    raft.assertRole(N1, Role.CANDIDATE);
    raft.assertTerm(N1, 1);

    raft.script().deliverUntilQuiet();
    raft.assertRole(N1, Role.LEADER);
    raft.assertStateSync();
  }

  static void splitVote(World world) {
    Cluster raft = Cluster.leaderless(world, 4);
    raft.preVote(N0, N1, N2);
    raft.preVote(N3, N1, N2);
    raft.vote(N0, N1);
    raft.vote(N3, N2);
    raft.script().deliverUntilQuiet();
    raft.assertRole(N0, Role.CANDIDATE);
    raft.assertRole(N3, Role.CANDIDATE);

    raft.elect(N3, N0, N1);
    raft.assertTerm(N3, 2);
    raft.loopUntilSync();
  }

  static void staleCandidate(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.replicate(N0, "kept");
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.script().crash(N0);

    raft.preVote(N2, N1);
    raft.assertRole(N2, Role.PRE_VOTE_CANDIDATE);

    raft.elect(N1, N2);
    raft.catchUp(N1, N2);
    raft.assertLog(N2, "1:sig 1:'kept' 1:sig");
  }

  static void unsignedTail(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.replicate(N0, "unsigned");
    raft.catchUp(N0, N1);
    raft.assertLog(N1, "1:sig 1:'unsigned'");

    raft.elect(N2, N1);
    raft.assertLog(N1, "1:sig");
    raft.loopUntilSync();
    raft.assertLog(N0, "1:sig 2:sig");
  }

  static void preVote(World world) {
    Cluster raft = Cluster.led(world, 3);
    missSignatureAndTimeOut(raft);
    raft.assertTerm(N2, 1);
    raft.assertRole(N0, Role.LEADER);
    raft.loopUntilSync();
  }

  static void noPreVote(World world) {
    Cluster raft = Cluster.led(world, 3, 0, Settings.CCF.withPreVote(false));
    missSignatureAndTimeOut(raft);
    raft.assertRole(N2, Role.CANDIDATE);
    raft.assertRole(N0, Role.FOLLOWER);
    raft.assertTerm(N0, 5);
  }

  private static void missSignatureAndTimeOut(Cluster raft) {
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    for (int i = 0; i < 3; i++) {
      raft.timeOut(N2);
      raft.network().dropPending(N2);
    }
    raft.timeOut(N2);
    raft.script().deliverUntilQuiet();
  }

  static void checkQuorum(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.network().disconnect(N0, N1);
    for (int i = 0; i < 3; i++) {
      raft.tick(N0, ofMillis(50));
      raft.network().dispatchAll();
    }
    raft.assertRole(N0, Role.LEADER);

    raft.network().disconnect(N0, N2);
    raft.tick(N0, ofMillis(99));
    raft.assertRole(N0, Role.LEADER);
    raft.tick(N0, ofMillis(1));
    raft.assertRole(N0, Role.FOLLOWER);
    raft.assertTerm(N0, 1);
  }

  static void nomination(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.emitSignature(N0);
    raft.catchUp(N0, N2);
    raft.nominateSuccessor(N0);
    raft.network().dispatchOne(N0);
    raft.assertRole(N2, Role.CANDIDATE);
    raft.assertRole(N0, Role.LEADER);

    raft.script().deliverUntilQuiet();
    raft.assertRole(N2, Role.LEADER);
    raft.loopUntilSync();
  }
}
