package dev.orrery.examples.paxos;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.World;
import dev.orrery.run.Catalog;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The {@code paxos} system. Each proposer's value is its own name. */
public final class Paxos implements Catalog {
  @Override
  public List<Item> systems() {
    return List.of(new Item("paxos", "Single-decree Paxos", Paxos::define));
  }

  public static void define(World world) {
    int size = world.parameter("acceptors", 3, 1, 9, "the number of acceptors");
    int rivals = world.parameter("proposers", 2, 1, 9, "the number of proposers");
    int retries =
        world.parameter(
            "retries", 0, 0, 100, "how many ballots may follow a proposer's first, in all");
    int outages = world.parameter("outages", 0, 0, 100, "how often an acceptor loses power");
    Bug bug = Bug.chosenIn(world);

    var acceptors = world.nodes("acceptor", size, () -> new Acceptor(bug));
    List<String> values = IntStream.rangeClosed(1, rivals).mapToObj(i -> "proposer-" + i).toList();
    var proposers = world.nodes(values, id -> new Proposer(id.name(), acceptors.ids(), bug));
    world.action("propose", proposers, Proposer::propose).when(proposer -> !proposer.hasStarted());
    if (retries > 0) {
      world
          .action("retry", proposers, Proposer::propose)
          .when(proposer -> proposer.hasStarted() && proposer.decision() == null)
          .atMost(retries);
    }

    world.network(Link.unordered().loss(0.3).duplication(0.1));
    if (outages > 0) {
      world.allow(Fault.powerLoss().on(acceptors).atMost(outages));
    }
    // To these properties, a lost message is no different from one that has yet to arrive.
    world.bounds().losses(0).interchangeable(acceptors);

    Supplier<Votes> votes = world.remember(new Votes(Set.of()), before -> before.seeing(acceptors));
    Supplier<Set<String>> chosen = () -> votes.get().chosen(size);
    world.always("at most one value is chosen", () -> chosen.get().size() <= 1);
    // An acceptor that lost power just as it voted shows that vote only once it is up again.
    world.always(
        "only a chosen value is learnt",
        () ->
            acceptors.states().size() < size
                || proposers.all(p -> p.decision() == null || chosen.get().contains(p.decision())));
    world.sometimes(
        "every proposer learns the value", () -> proposers.all(p -> p.decision() != null));
  }
}
