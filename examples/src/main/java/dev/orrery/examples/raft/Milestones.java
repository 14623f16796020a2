package dev.orrery.examples.raft;

import dev.orrery.World;

/** The {@code sometimes} properties, which show that a search gets somewhere. */
final class Milestones {
  static final String ROLLBACK = "a signature is rolled back";
  static final String RETIREMENT = "a node retires for good";
  static final String ELECTION_DURING_RECONFIGURATION = "an election during a reconfiguration";
  static final String RESIGNATION = "a leader that is cut off resigns";

  private Milestones() {}

  static void declare(World world, boolean membershipChanges) {
    world.sometimes(ROLLBACK);
    world.sometimes(RESIGNATION);
    if (membershipChanges) {
      world.sometimes(RETIREMENT);
      world.sometimes(ELECTION_DURING_RECONFIGURATION);
    }
  }
}
