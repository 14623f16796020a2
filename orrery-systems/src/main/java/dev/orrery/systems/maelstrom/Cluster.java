package dev.orrery.systems.maelstrom;

import dev.orrery.Fault;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Stdio;
import dev.orrery.World;
import dev.orrery.check.history.HistoryCheck;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The declarations of one run: services, servers, clients, faults and properties. */
final class Cluster {
  private static final Duration START_UP = Duration.ofSeconds(10);

  /** The time without faults or requests that comes before the final reads. */
  private static final Duration RECOVERY = Duration.ofSeconds(10);

  private final World world;
  private final Settings settings;
  private final @Nullable Statistics statistics;
  private final Workload workload;
  private final Tally tally = new Tally();
  private final Protocol protocol = new Protocol();

  Cluster(World world, Settings settings, @Nullable Statistics statistics) {
    this.world = world;
    this.settings = settings;
    this.statistics = statistics;
    this.workload = Workload.of(settings);
  }

  /**
   * Declares everything.
   *
   * @param servers declares the servers, given what makes the standard streams of each
   */
  void declare(Function<Function<Consumer<String>, Stdio>, NodeGroup<?>> servers) {
    world.network(settings.clientLink());
    NodeGroup<Service> services = world.nodes(Service.NAMES, id -> Service.named(id.name(), tally));
    world.spare(services);
    NodeGroup<?> declared =
        servers.apply(
            stdin -> new ServerPort(stdin, settings.servers(), workload, protocol, tally));
    startUp(declared);
    world.link(declared, declared, settings.serverLink());
    world.link(declared, services, settings.serverLink());
    world.allow(settings.faults().toArray(Fault[]::new));
    clients();
    checks(finalClients());
  }

  private void startUp(NodeGroup<?> servers) {
    protocol.declare(world, servers);
    protocol.admit(Service.NAMES);
    world.awaitReady(
        "every node has answered init" + (workload.setUp() == null ? "" : " and topology"),
        protocol::allAreReady,
        START_UP);
  }

  private void clients() {
    List<String> names =
        IntStream.rangeClosed(1, settings.clients()).mapToObj(i -> "c" + i).toList();
    protocol.admit(names);
    NodeGroup<Client> clients = world.nodes(names, id -> client(names.indexOf(id.name()), false));
    world.spare(clients);
    if (settings.rate() > 0) {
      world
          .action("request", clients, Client::request)
          .when(Client::isIdle)
          .every(Settings.ofSeconds(1 / settings.rate()));
    }
  }

  /** Declares a client for the last look at each server, and returns the server of each. */
  private Map<String, String> finalClients() {
    boolean reads = workload.hasFinalReads();
    // Without final reads, there is only a wait until the last requests have had their time.
    world.phases(settings.timeLimit(), reads ? RECOVERY : workload.timeout());
    int count = reads ? settings.servers().size() : settings.availability().isPresent() ? 1 : 0;
    Map<String, String> servers = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      String name = "c" + (settings.clients() + 1 + index);
      world.finalNode(name, () -> client(index, true));
      servers.put(name, settings.servers().get(index));
    }
    protocol.admit(List.copyOf(servers.keySet()));
    return servers;
  }

  private Client client(int index, boolean isFinal) {
    NodeId server = new NodeId(settings.servers().get(index % settings.servers().size()));
    return new Client(server, isFinal, workload, protocol, tally);
  }

  private void checks(Map<String, String> finalClients) {
    workload.checks(finalClients).forEach((name, check) -> world.check(name, counting(check)));
    settings
        .availability()
        .ifPresent(
            share -> world.check("enough operations succeed", new Availability(share, tally)));
  }

  /** A check is the one thing that is called as a run ends. */
  private HistoryCheck counting(HistoryCheck check) {
    return history -> {
      if (statistics != null) {
        statistics.add(tally, workload.stableLatencies());
      }
      return check.check(history);
    };
  }
}
