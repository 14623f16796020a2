package dev.orrery.cases.h2;

import static java.time.Duration.ofMillis;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.util.function.Supplier;

/**
 * H2 on one host that loses power. Its manual does not promise that a commit is durable, only that
 * {@code CHECKPOINT SYNC} forces what came before it to the disk.
 */
public final class H2 implements SystemDefinition {
  @Override
  public void define(World world) {
    String version = world.parameter("version", "2.3.232", "the H2 release");
    int transfers = world.parameter("transfers", 20, 1, 100, "transactions to commit");
    String durable =
        world.option(
            "durable",
            "which transfers must survive: H2 promises only the first",
            "synced",
            "committed");
    boolean aside =
        world
            .option(
                "create",
                "aside renames the database into place once it is whole",
                "aside",
                "in-place")
            .equals("aside");
    boolean ordered =
        world
            .option("disk", "how unsynced writes reach the disk", "ordered", "reordering")
            .equals("ordered");
    Program ledger =
        Program.of(() -> Ledger.run(transfers, aside))
            .dependencies("com.h2database:h2:" + version)
            .with(Program.Option.JOURNALING_FILE_SYSTEM, Program.Option.NO_ASSERTIONS);
    NodeRef<Host> host =
        world.host("database", ordered ? ledger.with(Program.Option.ORDERED_WRITES) : ledger);

    // Each start publishes what it found before anything else, so what is owed is from earlier
    // ones.
    Supplier<Integer> owed = world.remember(0, most -> Math.max(most, number(host, durable, 0)));
    world.allow(Fault.powerLoss(), Fault.restart());
    world.phases(ofMillis(400L * transfers), ofMillis(1_300L * transfers));
    world.always(
        durable + " transfers survive",
        () ->
            Math.max(number(host, "found", Integer.MAX_VALUE), number(host, "committed", 0))
                >= owed.get());
    world.eventually(
        "the database reopens and finishes its work", () -> host.state().has("closed", true));
    world.sometimes("a start finds earlier transfers", () -> number(host, "found", 0) > 0);
  }

  private static int number(NodeRef<Host> host, String key, int otherwise) {
    return host.state().value(key, int.class).orElse(otherwise);
  }
}
