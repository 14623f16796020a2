package dev.orrery.examples.paxos;

import dev.orrery.World;
import java.util.List;
import java.util.stream.Stream;

/** The planted bugs. */
enum Bug {
  NONE("none"),
  /** A proposer proposes its own value, whatever the promises report. */
  OWN_VALUE("own-value"),
  /** A proposer counts a promise that it was given for an earlier ballot. */
  STALE_PROMISE("stale-promise"),
  /** An acceptor accepts a ballot lower than it has promised. */
  BROKEN_PROMISE("broken-promise"),
  /** An acceptor answers without syncing its disk. */
  NO_SYNC("no-sync");

  private final String word;

  Bug(String word) {
    this.word = word;
  }

  static Bug chosenIn(World world) {
    List<String> words = Stream.of(values()).map(bug -> bug.word).toList();
    return values()[
        words.indexOf(world.option("bug", "a planted bug", words.toArray(String[]::new)))];
  }
}
