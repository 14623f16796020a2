package dev.orrery.examples.pingpong;

import static java.time.Duration.ofMillis;

import dev.orrery.Context;
import dev.orrery.Latency;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.World;
import dev.orrery.run.Catalog;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The {@code ping-pong} system: five balls, each passed on to a peer chosen at random. */
public final class PingPong implements Catalog {
  private static final int BALLS = 5;

  record Ball(int hits) {}

  static final class Player implements Node<Ball> {
    private final int serves;
    private int lastSeen;

    Player(int serves) {
      this.serves = serves;
    }

    @Override
    public void onStart(Context<Ball> context) {
      for (int i = 0; i < serves; i++) {
        hit(context, 0);
      }
    }

    @Override
    public void onMessage(Context<Ball> context, NodeId from, Ball ball) {
      lastSeen = ball.hits();
      hit(context, lastSeen);
    }

    private static void hit(Context<Ball> context, int hits) {
      context.send(context.random().pick(context.peers()), new Ball(hits + 1));
    }
  }

  @Override
  public List<Item> systems() {
    return List.of(
        new Item(
            "ping-pong", "Five messages passed around, to measure the engine", PingPong::define));
  }

  public static void define(World world) {
    int count = world.parameter("nodes", 5, 2, 10_000, "how many nodes");
    int events =
        world.parameter("events", 100_000, 1, Integer.MAX_VALUE, "how many events in a run");
    List<String> names = IntStream.rangeClosed(1, count).mapToObj(i -> "player-" + i).toList();
    NodeRef<Player> first =
        world.nodes(names, id -> new Player(id.name().equals("player-1") ? BALLS : 0)).get(0);
    world.network(Link.unordered().latency(Latency.uniform(ofMillis(1), ofMillis(10))));
    world.phases(Duration.ofDays(365), Duration.ZERO);
    world.stopAfter(events);
    world.always(
        "no ball has more hits than there were events", () -> first.state().lastSeen <= events);
  }
}
