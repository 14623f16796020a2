package dev.orrery.examples.microraft;

import dev.orrery.NodeId;
import dev.orrery.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shape of a cluster and its MicroRaft configuration.
 *
 * @param heartbeatTimeout seconds of silence after which a leader is given up
 * @param electionTimeout milliseconds after which a round of votes starts again
 * @param snapshotEvery commits between snapshots
 * @param batch the batch size of entries sent to a follower
 * @param snapshotsFromFollowers whether followers serve chunks of snapshots too
 * @param patched whether servers work around the two bugs that 0.9 still has
 */
public record Settings(
    List<NodeId> voters,
    List<NodeId> learners,
    int heartbeatTimeout,
    int electionTimeout,
    int snapshotEvery,
    int batch,
    boolean snapshotsFromFollowers,
    boolean patched) {

  /** Settings that each run of a simulation draws anew. */
  static Settings drawn(World world) {
    return new Settings(
        named("voter", world.vary("voters", 3, 5, "members that vote")),
        named("learner", world.vary("learners", 0, 1, "members that only replicate")),
        world.vary("heartbeatTimeout", 2, 4, "seconds of silence before a leader is given up"),
        world.vary("electionTimeout", 500, 1500, "milliseconds before an election starts again"),
        world.vary("snapshotEvery", 2, 20, "commits between snapshots"),
        world.vary("batch", 1, 8, "batch size of entries sent to a follower"),
        world.vary("snapshotsFromFollowers", 0, 1, "1 if followers serve snapshots too") == 1,
        patched(world));
  }

  /** Three voters and fixed settings, for scripts. */
  static Settings fixed(World world, int learners, int snapshotEvery) {
    return new Settings(
        named("voter", 3),
        named("learner", learners),
        2,
        1000,
        snapshotEvery,
        8,
        true,
        patched(world));
  }

  /** The voters, then the learners. */
  public List<NodeId> members() {
    return Stream.concat(voters.stream(), learners.stream()).toList();
  }

  private static boolean patched(World world) {
    String help = "all works around the two bugs that 0.9 still has, to search past them";
    return !world.option("patch", help, "none", "all").equals("none");
  }

  private static List<NodeId> named(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> new NodeId(prefix + "-" + i)).toList();
  }
}
