package dev.orrery.examples.raft.scenarios;

import dev.orrery.examples.raft.Raft;
import dev.orrery.examples.raft.ccf.CcfScript;
import dev.orrery.run.Catalog;
import java.util.List;
import java.util.stream.Stream;

/** Makes the Raft system and its scenarios known to the command line. */
public final class RaftCatalog implements Catalog {
  @Override
  public List<Item> systems() {
    return List.of(new Item("raft", "Raft in CCF's dialect, with bugs to plant", new Raft()));
  }

  @Override
  public List<Item> scenarios() {
    Item ccf = new Item("ccf-script", "Runs one of CCF's Raft scenario files", new CcfScript());
    return Stream.concat(stories().stream(), Stream.of(ccf)).toList();
  }

  /** The scenarios that are written in Java. */
  public static List<Item> stories() {
    return Stream.of(
            Elections.ALL, DelayedVotes.ALL, Replication.ALL, Reconfigurations.ALL, Restarts.ALL)
        .flatMap(List::stream)
        .toList();
  }
}
