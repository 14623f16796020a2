package dev.orrery.examples.routes;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.World;
import dev.orrery.examples.routes.RouteMessage.Hold;
import dev.orrery.run.Catalog;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code routes} system. */
public final class Routes implements Catalog {
  private static final int DRAINING_RELAY = 2;

  @Override
  public List<Item> systems() {
    return List.of(
        new Item("routes", "Route handoff between relays, which trust a timer", Routes::define));
  }

  public static void define(World world) {
    declare(world);
  }

  static Mesh declare(World world) {
    Topology topology =
        option(world, "topology", "the network, and what changes in it", Topology.class);
    Patience timers =
        option(world, "timers", "when a timer may fire under explore", Patience.class);
    Bug bug = option(world, "bug", "a planted bug", Bug.class);
    List<String> names =
        IntStream.rangeClosed(1, topology.relays()).mapToObj(i -> Topology.id(i).name()).toList();
    Mesh mesh =
        new Mesh(
            world,
            topology,
            world.node(Topology.id(Topology.PUBLISHER).name(), () -> new Publisher(topology)),
            world.nodes(names, id -> new Relay(Topology.number(id), topology, bug)));
    topology.edges.forEach(
        edge -> world.link(Topology.id(edge.a()), Topology.id(edge.b()), Link.fifo()));
    timers.declare(mesh);
    declareChanges(world, mesh);
    declareProperties(world, mesh);
    return mesh;
  }

  private static void declareChanges(World world, Mesh mesh) {
    Topology topology = mesh.topology();
    int claims =
        world.parameter("claims", topology.claimChanges, 0, 100, "how often the claims change");
    int changes =
        world.parameter(
            "connections",
            topology.connectionChanges,
            0,
            100,
            "how often a connection closes or reopens");
    if (claims > 0) {
      world.action("change claims", mesh.publisher(), Publisher::changeClaims).atMost(claims);
    }
    if (topology == Topology.DRAIN) {
      world.action("drain", mesh.relays().get(DRAINING_RELAY - 1), Relay::drain).atMost(1);
    }
    if (changes > 0) {
      // The fault's bound counts closings alone, and the second bound adds the reopenings.
      world.allow(Fault.disconnect().atMost(changes));
      world.bounds().within(() -> mesh.connectionChanges() <= changes);
      world.sometimes(
          "a relay holds", () -> mesh.relays().any(relay -> relay.standing() instanceof Hold));
    }
  }

  private static void declareProperties(World world, Mesh mesh) {
    String[] options =
        Stream.concat(Stream.of("none"), RouteProperties.NAMES.stream()).toArray(String[]::new);
    String without = world.option("without", "a property to leave out", options);
    RouteProperties properties = new RouteProperties(mesh);
    for (String name : RouteProperties.NAMES) {
      if (!name.equals(without)) {
        world.always(name, properties.condition(name));
      }
    }
  }

  private static <E extends Enum<E>> E option(
      World world, String name, String help, Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    List<String> words =
        constants.stream().map(c -> c.name().toLowerCase(Locale.ROOT).replace('_', '-')).toList();
    return constants.get(words.indexOf(world.option(name, help, words.toArray(String[]::new))));
  }
}
