package dev.orrery.examples.snapshot;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.TimerRule;
import dev.orrery.World;
import dev.orrery.check.cut.Cuts;
import dev.orrery.examples.snapshot.Ledger.Transfer;
import dev.orrery.examples.snapshot.Ledger.Vault;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.Signal;
import dev.orrery.protocols.SnapshotSettings;
import dev.orrery.protocols.Snapshots;
import dev.orrery.protocols.Topology;
import dev.orrery.run.Catalog;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The {@code snapshot} system. A simulation draws its shape for each run, and an exhaustive search
 * takes the least of everything.
 */
public final class Banks implements Catalog {
  /** One run's shape. */
  private record Shape(
      int nodes,
      int reach,
      int transfers,
      int opening,
      int amounts,
      int counts,
      int audits,
      int timeout,
      int window,
      int faults) {
    static Shape of(World world) {
      return new Shape(
          world.vary("nodes", 2, 16, "how many banks"),
          world.vary("reach", 1, 4, "to how many of the next banks in a ring each has a channel"),
          world.vary("transfers", 1, 60, "the most transfers"),
          world.vary("opening", 0, 8, "how many more each bank makes as it starts"),
          world.vary("amounts", 1, 9, "the largest transfer"),
          world.vary("counts", 1, 8, "the most critical sections"),
          world.vary("audits", 0, 4, "the most snapshots besides the first bank's"),
          world.vary("timeout", 0, 3, "a snapshot's time-out in seconds, or 0 for none"),
          world.vary("window", 2, 8, "the window of each reliable channel"),
          world.vary("faults", 0, 3, "1 adds partitions, 2 also pauses, 3 also restarts"));
    }
  }

  @Override
  public List<Item> systems() {
    return List.of(
        new Item(
            "snapshot", "Banks that take exact snapshots over a hostile network", Banks::define));
  }

  /** Declares the system. */
  public static void define(World world) {
    boolean sequencer =
        world
            .option(
                "sequencer",
                "false leaves out the reliable channels, and checks the channel logs alone",
                "true",
                "false")
            .equals("true");
    Shape shape = Shape.of(world);
    List<NodeId> ids = Bank.ids(shape.nodes);
    List<String> names = ids.stream().map(NodeId::name).toList();
    SnapshotSettings<Vault, Transfer> plain = Bank.settings(Topology.ring(ids, shape.reach));
    SnapshotSettings<Vault, Transfer> settings =
        shape.timeout == 0 ? plain.withoutTimeout() : plain.timeout(ofSeconds(shape.timeout));
    Supplier<Snapshots<Vault, Transfer, Bank>> bank =
        () ->
            new Snapshots<>(
                new Bank(shape.nodes, shape.amounts, shape.opening, outcome -> {}), settings);

    world.network(Link.unordered().loss(0.2).duplication(0.2));
    world.phases(ofSeconds(2), ofSeconds(30));
    world
        .bounds()
        .leastVariedValues()
        .losses(world.parameter("losses", 1, 0, 9, "how many packets an exhaustive search loses"))
        .duplicates(world.parameter("duplicates", 1, 0, 9, "how many it duplicates"));
    if (sequencer) {
      Reliable.Settings links =
          new Reliable.Settings(shape.window, 4096, ofMillis(50), ofMillis(400));
      var banks = world.nodes(names, id -> new Reliable<>(bank.get(), links));
      declareActions(world, shape, banks, body -> Reliable.action(Snapshots.action(body)));
      declareProperties(world, shape, banks);
    } else {
      declareActions(world, shape, world.nodes(names, id -> bank.get()), Snapshots::action);
      world.check("channel logs are exact", Cuts.channelLogs());
    }
  }

  private static <W, N extends Node<W>> void declareActions(
      World world,
      Shape shape,
      NodeGroup<N> banks,
      Function<BiConsumer<Bank, Context<Transfer>>, BiConsumer<N, Context<W>>> onBank) {
    world
        .action("transfer", banks, onBank.apply(Bank::transfer))
        .every(ofMillis(6))
        .atMost(shape.transfers);
    world
        .action("count", banks, onBank.apply(Bank::count))
        .every(ofMillis(40))
        .atMost(shape.counts);
    world
        .action("audit", banks, onBank.apply(Bank::audit))
        .every(ofMillis(80))
        .atMost(shape.audits);
  }

  private static void declareProperties(
      World world,
      Shape shape,
      NodeGroup<Reliable<Signal<Transfer>, Snapshots<Vault, Transfer, Bank>>> banks) {
    Supplier<Boolean> audited =
        world.remember(false, was -> was || banks.get(0).state().node().node().audits() > 0);
    world.timerRule(Reliable.TIMERS, TimerRule.whenQuiet());
    if (shape.faults >= 1) {
      world.allow(Fault.partition(), Fault.clog());
    }
    if (shape.faults >= 2) {
      world.allow(Fault.pause(), Fault.lateTimers());
    }
    if (shape.faults >= 3) {
      // A bank that restarts alone has lost its money, and no later snapshot may claim to be whole.
      world.allow(
          Fault.restart().when(id -> audited.get()), Fault.powerLoss().when(id -> audited.get()));
    }
    world.check("snapshots are exact", Cuts.exact());
    world.always("the money adds up", () -> banks.all(bank -> bank.node().node().moneyAddsUp()));
    world.eventually("a snapshot is whole", audited::get);
    if (shape.timeout > 0 || shape.faults < 3) {
      world.eventually(
          "every message and snapshot is dealt with",
          () -> banks.all(bank -> bank.isIdle() && bank.node().isIdle()));
    }
    world.sometimes(
        "a snapshot waits for a critical section",
        () ->
            banks.any(
                bank ->
                    bank.node().node().inCriticalSection() && !bank.node().recording().isEmpty()));
    if (shape.audits > 0) {
      world.sometimes(
          "snapshots overlap", () -> banks.any(bank -> bank.node().recording().size() > 1));
    }
  }
}
