package dev.orrery.examples.raft;

import static java.time.Duration.ofMillis;

import dev.orrery.World;
import java.time.Duration;

/**
 * The parameters of {@link Raft}. At full size each simulated run draws most of them, so that some
 * runs are all elections and others all reconfiguration. The small size fixes them at values that
 * an exhaustive search can finish. Either way, any of them can be set.
 */
record Shape(
    boolean small,
    int nodes,
    int spares,
    int writes,
    Duration pace,
    int changes,
    int nominations,
    boolean preVote,
    boolean patient,
    Duration heartbeat,
    int batch,
    int partitions,
    int restarts,
    int powerLosses,
    int pauses,
    int maxTerm,
    int maxInFlight) {

  static final int NO_LIMIT = -1;

  private static final int MANY = 1000;

  static Shape chosenIn(World world) {
    boolean small =
        world.option("size", "small suits an exhaustive search", "full", "small").equals("small");
    var ask = new Questions(world, small);
    if (small) {
      world.preset("pre-vote", "off");
    }
    int changes = ask.drawn("changes", 0, 0, 3, "the most membership changes");
    int spares = ask.fixed("spares", 1, 2, "nodes that a membership change can add");
    return new Shape(
        small,
        world.parameter("nodes", 3, 1, 9, "the first members"),
        changes == 0 ? 0 : spares,
        ask.limit("writes", "the most client writes"),
        ofMillis(ask.drawn("pace", 100, 60, 300, "mean milliseconds between writes")),
        changes,
        ask.drawn("nominations", 0, 0, 12, "the most times that a leader nominates a successor"),
        world
            .option("pre-vote", "whether a pre-vote precedes an election", "on", "off")
            .equals("on"),
        world
            .option("patience", "whether a rejected append puts off an election", "on", "off")
            .equals("on"),
        ofMillis(ask.drawn("heartbeat", 10, 10, 45, "milliseconds between heartbeats")),
        ask.drawn("batch", 4, 4, 20, "the most entries in one message"),
        ask.limit("partitions", "the most partitions, and the most clogs"),
        ask.limit("restarts", "the most crashes with a restart"),
        ask.limit("power-losses", "the most power losses"),
        ask.limit("pauses", "the most pauses, and the most spells of late timers"),
        ask.fixed("max-term", 1, 3, "the highest term that an exhaustive search goes on from"),
        ask.fixed(
            "max-in-flight", 2, 6, "the most messages that an exhaustive search goes on from"));
  }

  private record Questions(World world, boolean small) {
    int drawn(String name, int whenSmall, int min, int max, String help) {
      return small
          ? world.parameter(name, whenSmall, min, max, help)
          : world.vary(name, min, max, help);
    }

    int limit(String name, String help) {
      return world.parameter(
          name, small ? 0 : NO_LIMIT, NO_LIMIT, MANY, help + "; -1 for no limit");
    }

    int fixed(String name, int whenSmall, int whenFull, String help) {
      return world.parameter(name, small ? whenSmall : whenFull, 0, MANY, help);
    }
  }
}
