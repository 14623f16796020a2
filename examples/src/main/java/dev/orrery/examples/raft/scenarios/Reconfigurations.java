package dev.orrery.examples.raft.scenarios;

import static dev.orrery.examples.raft.script.Cluster.N0;
import static dev.orrery.examples.raft.script.Cluster.N1;
import static dev.orrery.examples.raft.script.Cluster.N2;
import static dev.orrery.examples.raft.script.Cluster.N3;
import static dev.orrery.examples.raft.script.Cluster.N4;

import dev.orrery.Messages;
import dev.orrery.World;
import dev.orrery.examples.raft.Retirement;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.Settings;
import dev.orrery.examples.raft.script.Cluster;
import dev.orrery.run.Catalog.Item;
import java.util.List;
import java.util.Map;

/** Nodes that join and nodes that retire. */
final class Reconfigurations {
  static final List<Item> ALL =
      List.of(
          new Item(
              "raft-grow", "One node founds a cluster and adds two more", Reconfigurations::grow),
          new Item(
              "raft-old-majority",
              "A new configuration needs the old one's consent",
              Reconfigurations::oldMajority),
          new Item(
              "raft-three-configurations",
              "A commit needs a majority in each of three",
              Reconfigurations::three),
          new Item(
              "raft-joint-election",
              "So does an election, in each of two",
              Reconfigurations::jointElection),
          new Item(
              "raft-leader-retires",
              "A leader passes the four phases, and hands over",
              Reconfigurations::leaderRetires),
          new Item(
              "raft-follower-retires",
              "A removed follower is served until its cleanup",
              Reconfigurations::followerRetires),
          new Item(
              "raft-retirement-undone",
              "A rollback makes a retiring node active again",
              Reconfigurations::retirementUndone));

  private Reconfigurations() {}

  static void grow(World world) {
    Cluster raft = new Cluster(world, Map.of(N0, Settings.CCF, N1, Settings.CCF, N2, Settings.CCF));
    raft.startNode(N0);
    raft.emitSignature(N0);
    raft.assertCommitIndex(N0, 2);

    raft.createNode(N1);
    raft.createNode(N2);
    raft.reconfigure(N0, N0, N1, N2);
    raft.emitSignature(N0);
    raft.assertCommitIndex(N0, 2);

    raft.catchUp(N0, N1, N2);
    raft.assertCommitIndex(N2, 4);
    raft.assertConfiguration(N2, 3, N0, N1, N2);
    raft.assertNoConfiguration(N2, 1);
  }

  /** With the bug {@code newest-config-only}, n0 commits an entry that the next leader lacks. */
  static void oldMajority(World world) {
    Cluster raft = Cluster.led(world, 3, 2, Settings.CCF);
    raft.reconfigure(N0, N0, N3, N4);
    raft.emitSignature(N0);
    raft.catchUp(N0, N3, N4);

    raft.elect(N1, N2);
    raft.emitSignature(N1);
    raft.catchUp(N1, N0, N2);
    raft.assertNoConfiguration(N0, 2);
    raft.assertCommitIndex(N3, 1);
  }

  static void three(World world) {
    Cluster raft = Cluster.led(world, 3, 2, Settings.CCF);
    raft.reconfigure(N0, N0, N3);
    raft.reconfigure(N0, N0, N4);
    raft.emitSignature(N0);
    raft.catchUp(N0, N1, N4);
    raft.assertConfiguration(N4, 0, N0, N1, N2);
    raft.assertConfiguration(N4, 2, N0, N3);
    raft.assertConfiguration(N4, 3, N0, N4);
    raft.assertCommitIndex(N0, 1);

    raft.catchUp(N0, N3);
    raft.assertCommitIndex(N0, 4);
    raft.assertNoConfiguration(N0, 2);
  }

  static void jointElection(World world) {
    Cluster raft = Cluster.led(world, 3, 2, Settings.CCF);
    raft.reconfigure(N0, N1, N3, N4);
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.script().crash(N0);

    raft.preVote(N1, N2);
    raft.assertRole(N1, Role.PRE_VOTE_CANDIDATE);
    raft.preVote(N1, N3, N4);
    raft.assertRole(N1, Role.PRE_VOTE_CANDIDATE);

    raft.elect(N1, N2, N3);
    raft.emitSignature(N1);
    raft.catchUp(N1, N2, N3, N4);
    raft.assertRetirement(N2, Retirement.COMPLETED);
  }

  static void leaderRetires(World world) {
    Cluster raft = Cluster.led(world, 3);
    retireLeader(raft);
    raft.script().deliverUntilQuiet();
    raft.assertRole(N1, Role.LEADER);

    raft.timeOut(N0);
    raft.assertRole(N0, Role.FOLLOWER);
    raft.loopUntilSync();
  }

  /** Takes n0, the leader of three, through every phase. Its nomination is then on its way. */
  static void retireLeader(Cluster raft) {
    raft.reconfigure(N0, N1, N2);
    raft.assertRetirement(N0, Retirement.ORDERED);
    raft.emitSignature(N0);
    raft.assertRetirement(N0, Retirement.SIGNED);
    raft.catchUp(N0, N1, N2);
    raft.assertRetirement(N0, Retirement.COMPLETED);

    raft.cleanupNodes(N0, N0);
    raft.emitSignature(N0);
    raft.heartbeat(N0);
    raft.script().deliverRound();
    raft.script().deliverRound();
    raft.assertRetirement(N0, Retirement.RETIRED_COMMITTED);
    raft.assertRole(N0, Role.NONE);
  }

  static void followerRetires(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.reconfigure(N0, N0, N1);
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.assertRetirement(N2, Retirement.ACTIVE);
    raft.catchUp(N0, N2);
    raft.assertRetirement(N2, Retirement.COMPLETED);

    raft.cleanupNodes(N0, N2);
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.heartbeat(N0);
    raft.expect("messages for n2", 0, raft.script().pending(Messages.any().to(N2)).size());
  }

  static void retirementUndone(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.reconfigure(N0, N1, N2);
    raft.emitSignature(N0);
    raft.assertRetirement(N0, Retirement.SIGNED);

    raft.elect(N1, N2);
    raft.emitSignature(N1);
    raft.catchUp(N1, N0, N2);
    raft.assertRetirement(N0, Retirement.ACTIVE);
    raft.assertNoConfiguration(N0, 2);
  }
}
