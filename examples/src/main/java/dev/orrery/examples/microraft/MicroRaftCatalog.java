package dev.orrery.examples.microraft;

import dev.orrery.run.Catalog;
import java.util.List;

/** The MicroRaft system and its scenarios, by name. */
public final class MicroRaftCatalog implements Catalog {
  @Override
  public List<Item> systems() {
    return List.of(
        new Item("microraft", "Released MicroRaft jars under general faults", new MicroRaft()));
  }

  @Override
  public List<Item> scenarios() {
    return List.of(
        new Item(
            "microraft-stale-pre-vote",
            "Each follower rejoins, then the leader is lost; 0.7 never elects another",
            KnownBugs::stalePreVote),
        new Item(
            "microraft-snapshot-rejoin",
            "A leader is cut off just after a snapshot; in 0.7 it never catches up",
            KnownBugs::snapshotRejoin),
        new Item(
            "microraft-learner-read",
            "A leader is cut off with a learner; in 0.5 it serves a stale read",
            KnownBugs::learnerRead),
        new Item(
            "microraft-pre-vote-deadlock",
            "Two survivors refuse each other's pre-votes; 0.9 never elects a leader",
            KnownBugs::preVoteDeadlock),
        new Item(
            "microraft-snapshot-stall",
            "A snapshot's chunk arrives late; 0.9 never finishes the transfer",
            KnownBugs::snapshotStall));
  }
}
