package dev.orrery.examples.raft.scenarios;

import static dev.orrery.examples.raft.script.Cluster.N0;
import static dev.orrery.examples.raft.script.Cluster.N1;
import static dev.orrery.examples.raft.script.Cluster.N2;

import dev.orrery.Addresses;
import dev.orrery.World;
import dev.orrery.examples.raft.Payload;
import dev.orrery.examples.raft.Retirement;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.script.Cluster;
import dev.orrery.run.Catalog.Item;
import java.util.List;

/** What survives a crash or a power loss. */
final class Restarts {
  static final List<Item> ALL =
      List.of(
          new Item("raft-vote-survives", "A vote survives a power loss", Restarts::voteSurvives),
          new Item(
              "raft-blackout",
              "Committed bytes survive a power loss everywhere",
              Restarts::blackout),
          new Item(
              "raft-interrupted-append",
              "A follower loses power at each point of an append",
              Restarts::interruptedAppend),
          new Item(
              "raft-leader-restarts",
              "A restarted leader has to be elected again",
              Restarts::leaderRestarts),
          new Item(
              "raft-retired-restarts", "A retired node stays retired", Restarts::retiredRestarts));

  private Restarts() {}

  /** With the bug {@code unsynced-vote}, n1 forgets its vote and term 1 gets two leaders. */
  static void voteSurvives(World world) {
    Cluster raft = Cluster.leaderless(world, 3);
    raft.preVote(N0, N1);
    raft.preVote(N2, N1);
    raft.vote(N0, N1);

    raft.script().powerLoss(N1);
    raft.script().start(N1);
    raft.vote(N2, N1);
    raft.assertRole(N2, Role.CANDIDATE);
  }

  static void blackout(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.replicate(N0, Payload.of(new byte[] {'a', 0, 'b', (byte) 0xff, 0}));
    raft.replicate(N0, "");
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);

    raft.script().powerLoss(Addresses.of(N0, N1, N2));
    raft.script().startAll();
    raft.elect(N1, N2);
    raft.loopUntilSync();
    raft.assertLog(N2, "1:sig 1:'a%00b%ff%00' 1:'' 1:sig 2:sig");
  }

  static void interruptedAppend(World world) {
    Cluster raft = Cluster.led(world, 2);
    // A follower writes and syncs its log, acknowledges, and later saves its commit index in four.
    int effects = 7;
    for (int point = 0; point < effects; point++) {
      raft.emitSignature(N0);
      raft.script().powerLossAfter(N1, point);
      for (int beat = 0; beat < 2; beat++) {
        raft.heartbeat(N0);
        raft.script().deliverUntilQuiet();
      }
      raft.assertRole(N1, Role.NONE);
      raft.script().start(N1);
      raft.catchUp(N0, N1);
    }
    raft.assertCommitIndex(N1, 1 + effects);
  }

  static void leaderRestarts(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.emitSignature(N0);
    raft.replicate(N0, "unsigned");
    raft.script().restart(N0);
    raft.assertRole(N0, Role.FOLLOWER);
    raft.assertLog(N0, "1:sig 1:sig 1:'unsigned'");

    raft.elect(N0, N1);
    raft.loopUntilSync();
    raft.assertLog(N2, "1:sig 1:sig 2:sig");
  }

  static void retiredRestarts(World world) {
    Cluster raft = Cluster.led(world, 3);
    Reconfigurations.retireLeader(raft);
    raft.script().powerLoss(N0);
    raft.script().start(N0);
    raft.assertRetirement(N0, Retirement.RETIRED_COMMITTED);

    raft.timeOut(N0);
    raft.assertRole(N0, Role.NONE);
  }
}
