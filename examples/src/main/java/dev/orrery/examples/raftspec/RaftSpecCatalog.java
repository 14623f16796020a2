package dev.orrery.examples.raftspec;

import dev.orrery.SystemDefinition;
import dev.orrery.check.trace.SpecCatalog;
import dev.orrery.examples.raft.Raft;
import dev.orrery.run.Catalog;
import java.util.List;

/** Makes the Raft spec known to the command line. */
public final class RaftSpecCatalog implements Catalog, SpecCatalog {
  /** A Raft system or scenario whose runs must also follow the spec. */
  public static SystemDefinition validated(SystemDefinition raft) {
    return world -> {
      world.check(RaftRefinement.PROPERTY, RaftRefinement.CHECK);
      raft.define(world);
    };
  }

  @Override
  public List<Catalog.Item> systems() {
    return List.of(
        new Catalog.Item(
            "raft-validated",
            "raft, with each run held to the abstract spec",
            validated(new Raft())),
        new Catalog.Item(
            "raft-spec", "The abstract Raft by itself, to explore", RaftModel::define));
  }

  @Override
  public List<SpecCatalog.Item> specs() {
    return List.of(new SpecCatalog.Item("raft", "The abstract Raft", RaftRefinement.CHECK));
  }
}
