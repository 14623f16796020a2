package dev.orrery.cases.kafka;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Progress;
import dev.orrery.check.workloads.Workloads;
import dev.orrery.systems.Kafka;

/**
 * Three stock brokers. A producer writes to one topic, a copier moves its records to another in
 * transactions, and a consumer reads those.
 */
public final class Pipeline implements SystemDefinition {
  @Override
  public void define(World world) {
    boolean careless =
        world
            .option(
                "bug",
                "the fault that is planted in the copier",
                "none",
                "offsets-outside-transaction")
            .equals("offsets-outside-transaction");
    int seconds =
        world.parameter("seconds", 30, 1, 600, "how long faults strike; healing takes 30 s more");
    Kafka kafka =
        Kafka.builder()
            // Later ones lose the end of a transaction whose partition has no leader (KAFKA-20734).
            .version(world.parameter("version", "4.2.2", "the Kafka release"))
            .logLevel(world.option("log", "what Kafka logs", "off", "warn", "info", "debug"))
            .brokers(3)
            .topic(Clients.IN, Clients.PARTITIONS)
            .topic(Clients.OUT, Clients.PARTITIONS)
            // Kafka counts on replicas and not on syncs, and here all can lose power at once.
            .setting("log.flush.interval.messages", "1")
            .in(world, "broker");

    String servers = kafka.bootstrapServers();
    NodeRef<Host> producer =
        world.host("producer", kafka.withClient(Program.of(() -> Clients.produce(servers))));
    NodeRef<Host> copier =
        world.host("copier", kafka.withClient(Program.of(() -> Copier.run(servers, careless))));
    NodeRef<Host> consumer =
        world.host("consumer", kafka.withClient(Program.of(() -> Clients.consume(servers))));
    world.awaitReady("records flow", () -> Progress.within(ofSeconds(5), consumer));
    world.finalHost("auditor", kafka.withClient(Program.of(() -> Clients.drain(servers))));

    world.allow(
        Fault.partition().on(kafka),
        Fault.restart().on(kafka),
        Fault.powerLoss().on(kafka),
        Fault.restart().on(copier));
    world.phases(ofSeconds(seconds), ofSeconds(30 + seconds));
    world.check("each record is delivered exactly once", Workloads.log());
    world.eventually(
        "records flow again",
        () -> Progress.within(ofSeconds(5), producer) && Progress.within(ofSeconds(5), consumer));
  }
}
