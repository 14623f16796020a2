package dev.orrery.examples.raft.scenarios;

import static dev.orrery.examples.raft.script.Cluster.N0;
import static dev.orrery.examples.raft.script.Cluster.N1;
import static dev.orrery.examples.raft.script.Cluster.N2;
import static dev.orrery.examples.raft.script.Cluster.N3;
import static dev.orrery.examples.raft.script.Cluster.N4;

import dev.orrery.Messages;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.examples.raft.RaftMessage.Ack;
import dev.orrery.examples.raft.RaftMessage.Append;
import dev.orrery.examples.raft.RaftMessage.Nack;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.Settings;
import dev.orrery.examples.raft.script.Cluster;
import dev.orrery.run.Catalog.Item;
import java.time.Duration;
import java.util.List;

/** What is committed, and what is rolled back. */
final class Replication {
  static final List<Item> ALL =
      List.of(
          new Item(
              "raft-signatures",
              "Only a signature commits the writes before it",
              Replication::signatures),
          new Item(
              "raft-batches",
              "A follower catches up in batches of one term each",
              Replication::batches),
          new Item(
              "raft-late-append",
              "A late append does not shorten the log",
              Replication::lateAppend),
          new Item(
              "raft-rollback",
              "A minority's signed entries are overwritten",
              Replication::rollback),
          new Item(
              "raft-figure-8",
              "Figure 8 of the Raft paper: a majority is not enough",
              Replication::figure8),
          new Item(
              "raft-late-nack",
              "A follower commits only what the leader confirmed",
              Replication::lateNack),
          new Item(
              "raft-dropped-tail",
              "Entries that were acknowledged and dropped are resent",
              Replication::droppedTail),
          new Item(
              "raft-patient-follower",
              "A follower that is far behind waits for its leader",
              Replication::patientFollower));

  private static final Messages APPENDS = Messages.any().ofType(Append.class);

  private Replication() {}

  static void signatures(World world) {
    Cluster raft = Cluster.led(world, 3);
    raft.replicate(N0, "a");
    raft.replicate(N0, "b");
    raft.catchUp(N0, N1, N2);
    raft.assertCommitIndex(N0, 1);

    raft.emitSignature(N0);
    raft.heartbeat(N0);
    raft.network().dispatchAll();
    raft.assertCommitIndex(N0, 4);
    raft.assertCommitIndex(N1, 1);

    raft.heartbeat(N0);
    raft.network().dispatchAll();
    raft.assertStateSync();
  }

  static void batches(World world) {
    Cluster raft = Cluster.led(world, 3, 0, Settings.CCF.withBatchLimit(3));
    List.of("a", "b", "c").forEach(text -> raft.replicate(N0, text));
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.elect(N1, N0);
    raft.emitSignature(N1);
    raft.network().dispatchAll();

    raft.heartbeat(N1);
    List<Integer> sizes =
        raft.script().pending(APPENDS.to(N2)).stream()
            .map(message -> ((Append) message.payload()).entries().size())
            .toList();
    raft.expect("the sizes of the batches", List.of(3, 1, 1), sizes);
    raft.loopUntilSync();
  }

  static void lateAppend(World world) {
    Cluster raft = Cluster.led(world, 2);
    raft.replicate(N0, "a");
    raft.heartbeat(N0);
    raft.script().duplicate(APPENDS);
    raft.script().deliver(APPENDS);
    raft.script().hold(APPENDS);

    raft.replicate(N0, "b");
    raft.heartbeat(N0);
    raft.script().deliverUntilQuiet();
    raft.script().release(APPENDS);
    raft.script().deliver(APPENDS);
    raft.assertLog(N1, "1:sig 1:'a' 1:'b'");
  }

  static void rollback(World world) {
    Cluster raft = Cluster.led(world, 5);
    raft.replicate(N0, "lost");
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    raft.assertCommitIndex(N0, 1);

    raft.elect(N2, N3, N4);
    raft.replicate(N2, "kept");
    raft.loopUntilSync();
    raft.assertLog(N0, "1:sig 2:'kept' 2:sig");
  }

  /** With the bug {@code old-term-commit}, n0 commits index 2 in (c), and (d) loses it. */
  static void figure8(World world) {
    Cluster raft = Cluster.led(world, 5);
    Script script = raft.script();

    script.note("(a) n0 gets a signature as far as n1");
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);
    script.crash(N0);

    script.note("(b) n4 is elected, and signs another at the same index");
    raft.elect(N4, N2, N3);
    raft.emitSignature(N4);
    raft.network().dropPending(N4);
    script.crash(N4);

    script.note("(c) n0 is elected again, and gets its old signature to a majority");
    script.start(N0);
    raft.elect(N0, N1, N2);
    raft.catchUp(N0, N1, N2);
    raft.assertLog(N2, "1:sig 1:sig");
    script.crash(N0);

    script.note("(d) n4 can still be elected, and overwrites it");
    script.start(N4);
    raft.elect(N4, N2, N3);
    script.start(N0);
    raft.loopUntilSync();
    raft.assertLog(N0, "1:sig 2:sig 4:sig");
  }

  /** With the bug {@code over-commit}, n1 commits its own signature of term 2 in the last step. */
  static void lateNack(World world) {
    Cluster raft = Cluster.led(world, 3);
    Script script = raft.script();
    Messages nacks = Messages.any().ofType(Nack.class);

    script.note("a heartbeat overtakes a signature, and its rejection is held up");
    raft.emitSignature(N0);
    raft.heartbeat(N0);
    raft.heartbeat(N0);
    script.deliver(APPENDS.to(N1).matching(Append.class, append -> append.entries().isEmpty()));
    script.hold(nacks);
    script.deliver(APPENDS.to(N1));
    script.dropAll(APPENDS.or(Messages.any().ofType(Ack.class)));

    script.note("n1 leads term 2, and signs index 3 alone");
    raft.elect(N1, N2);
    raft.emitSignature(N1);
    raft.tick(N0, Settings.ELECTION_TIMEOUT);
    script.dropAll(APPENDS);

    script.note("n0 leads term 3, and commits another index 3");
    raft.elect(N0, N2);
    raft.emitSignature(N0);
    raft.catchUp(N0, N2);

    script.note("the old rejection makes n0 resend index 2, with commit index 3");
    script.release(nacks);
    script.deliver(nacks);
    raft.heartbeat(N0);
    script.deliver(APPENDS.to(N1));
    raft.assertCommitIndex(N1, 2);
  }

  /** With the bug {@code stuck-follower}, the two reject each other for ever. */
  static void droppedTail(World world) {
    Cluster raft = Cluster.led(world, 2);
    raft.replicate(N0, "a");
    raft.catchUp(N0, N1);
    raft.emitSignature(N0);

    raft.preVote(N1, N0);
    raft.heartbeat(N0);
    raft.network().dispatchAll();
    raft.assertLog(N1, "1:sig");

    raft.catchUp(N0, N1);
    raft.assertCommitIndex(N1, 3);
  }

  static void patientFollower(World world) {
    Settings settings = Settings.CCF.withJitter(Duration.ZERO).withPatience(true);
    Cluster raft = Cluster.led(world, 3, 0, settings);
    raft.emitSignature(N0);
    raft.catchUp(N0, N1);

    raft.script().note("n2 rejects two heartbeats, and its replies are lost");
    for (int i = 0; i < 2; i++) {
      raft.heartbeat(N0);
      raft.script().deliver(APPENDS.to(N2));
      raft.network().dropPending(N2);
      raft.tick(N2, Duration.ofMillis(60));
    }
    raft.assertLog(N2, "1:sig");
    raft.assertRole(N2, Role.FOLLOWER);
  }
}
