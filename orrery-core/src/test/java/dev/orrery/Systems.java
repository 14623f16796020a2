package dev.orrery;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Small systems that several tests share. */
final class Systems {
  private Systems() {}

  sealed interface Lease {}

  record Acquire() implements Lease {}

  record Granted() implements Lease {}

  static final Duration TERM = ofSeconds(10);

  static final class Server implements Node<Lease> {
    final boolean trustsWallClock;
    long expires = Long.MIN_VALUE;
    int grants;

    Server(boolean trustsWallClock) {
      this.trustsWallClock = trustsWallClock;
    }

    @Override
    public void onMessage(Context<Lease> context, NodeId from, Lease message) {
      long now =
          trustsWallClock ? context.wallClock().toEpochMilli() : context.nanoTime() / 1_000_000;
      if (now > expires) {
        expires = now + TERM.toMillis();
        grants++;
        context.send(from, new Granted());
      }
    }
  }

  static final class Client implements Node<Lease> {
    boolean asking;
    boolean holds;

    @Override
    public void onMessage(Context<Lease> context, NodeId from, Lease message) {
      holds = true;
      context.setTimer("expiry", TERM.minusSeconds(2));
    }

    @Override
    public void onTimer(Context<Lease> context, String timer) {
      holds = false;
    }
  }

  /** Safe on the monotonic clock, provided that messages and pauses are short. */
  static void lease(World world) {
    boolean wall = world.option("clock", "", "wall", "monotonic").equals("wall");
    var server = world.node("server", () -> new Server(wall));
    var clients = world.nodes("client", 2, Client::new);
    world
        .action("acquire", clients, (client, context) -> context.send(server.id(), new Acquire()))
        .when(client -> !client.holds);
    world.allow(Fault.partition(), Fault.clockStep(), Fault.restart().on(clients));
    world.always("one holder", () -> clients.count(client -> client.holds) <= 1);
    world.sometimes("changes hands", () -> server.state().grants > 1);
  }

  record Value(int number) {}

  /** Tells its peers a value, once or until the end of time. */
  static final class Gossip implements Node<Value> {
    final boolean retries;
    int value;

    Gossip(boolean retries) {
      this.retries = retries;
    }

    void raise(Context<Value> context) {
      value++;
      context.broadcast(new Value(value));
    }

    @Override
    public void onStart(Context<Value> context) {
      if (retries) {
        context.setTimer("retry", ofSeconds(1));
      }
    }

    @Override
    public void onMessage(Context<Value> context, NodeId from, Value message) {
      value = Math.max(value, message.number());
    }

    @Override
    public void onTimer(Context<Value> context, String timer) {
      context.broadcast(new Value(value));
      onStart(context);
    }
  }

  /** Converges only if it retries. */
  static void gossip(World world) {
    boolean retries = world.option("retries", "", "no", "yes").equals("yes");
    var nodes = world.nodes("n", world.vary("nodes", 3, 5, ""), () -> new Gossip(retries));
    world.action("raise", nodes, Gossip::raise);
    world.network(Link.unordered().loss(0.2).duplication(0.2));
    world.allow(
        Fault.partition(),
        Fault.clog(),
        Fault.pause(),
        Fault.restart(),
        Fault.powerLoss(),
        Fault.lateTimers(),
        Fault.clockDrift(0.1),
        Fault.lostForGood());
    world.eventually(
        "all agree", () -> nodes.survivors().stream().map(n -> n.value).distinct().count() == 1);
  }

  /** A node whose handlers are given, and that notes what happens to it. */
  static class Probe implements Node<String> {
    final List<String> seen = new ArrayList<>();

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {
      seen.add(message);
    }

    @Override
    public void onTimer(Context<String> context, String timer) {
      seen.add("timer " + timer);
    }

    @Override
    public void onTimeout(Context<String> context, Operation operation) {
      seen.add("timeout " + operation.number());
    }
  }

  static Result simulate(SystemDefinition system, long runs) {
    return Simulation.of(Subject.of("system", system)).seed(1).runs(runs).run();
  }

  static Result play(SystemDefinition system) {
    return ScenarioRun.run(Subject.of("scenario", system));
  }

  static void assertPasses(Result result) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  static void assertBreaks(Result result, String property) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.property()).as(result.text()).isEqualTo(property);
  }
}
