package dev.orrery.examples.commit;

import dev.orrery.Context;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.World;
import dev.orrery.run.Catalog;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The {@code two-phase-commit} system. With n participants it has 6^n + 4^n + 2^n states. */
public final class TwoPhaseCommit implements Catalog {
  enum Word {
    PREPARED,
    COMMIT,
    ABORT
  }

  enum Phase {
    WORKING,
    PREPARED,
    COMMITTED,
    ABORTED
  }

  static final class Participant implements Node<Word> {
    private final NodeId coordinator;
    private Phase phase = Phase.WORKING;

    Participant(NodeId coordinator) {
      this.coordinator = coordinator;
    }

    void prepare(Context<Word> context) {
      phase = Phase.PREPARED;
      context.send(coordinator, Word.PREPARED);
    }

    void abort() {
      phase = Phase.ABORTED;
    }

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word word) {
      phase = word == Word.COMMIT ? Phase.COMMITTED : Phase.ABORTED;
    }
  }

  static final class Coordinator implements Node<Word> {
    private final Set<NodeId> participants;
    private final Set<NodeId> prepared = new TreeSet<>();
    private boolean decided;
    private boolean committed;

    Coordinator(Collection<NodeId> participants) {
      this.participants = new TreeSet<>(participants);
    }

    @Override
    public void onMessage(Context<Word> context, NodeId from, Word word) {
      if (!decided) {
        prepared.add(from);
      }
    }

    void decide(Context<Word> context, boolean commit) {
      decided = true;
      committed = commit;
      participants.forEach(
          participant -> context.send(participant, commit ? Word.COMMIT : Word.ABORT));
    }
  }

  @Override
  public List<Item> systems() {
    return List.of(
        new Item(
            "two-phase-commit",
            "Two-phase commit, whose number of states is known",
            TwoPhaseCommit::define));
  }

  public static void define(World world) {
    int count = world.parameter("n", 3, 1, 30, "how many participants");
    boolean hasty =
        world.option("bug", "hasty commits on the first vote", "none", "hasty").equals("hasty");
    var participants =
        world.nodes("participant", count, () -> new Participant(new NodeId("coordinator")));
    List<NodeId> ids = participants.ids();
    var coordinator = world.node("coordinator", () -> new Coordinator(ids));
    // A link that duplicates makes the messages a set that only grows.
    world.network(Link.unordered().duplication(0.1));

    world.action("prepare", participants, Participant::prepare).when(p -> p.phase == Phase.WORKING);
    world
        .action("give up", participants, (p, context) -> p.abort())
        .when(p -> p.phase == Phase.WORKING);
    world
        .action("abort", coordinator, (c, context) -> c.decide(context, false))
        .when(c -> !c.decided);
    world
        .action("commit", coordinator, (c, context) -> c.decide(context, true))
        .when(c -> !c.decided && c.prepared.size() >= (hasty ? 1 : count));

    world.always(
        "no participant commits while another aborts",
        () ->
            !(participants.any(p -> p.phase == Phase.COMMITTED)
                && participants.any(p -> p.phase == Phase.ABORTED)));
    world.sometimes("the coordinator commits", () -> coordinator.state().committed);
    world.reachWithin(Long.MAX_VALUE);
    world.bounds().interchangeable(participants);
  }
}
