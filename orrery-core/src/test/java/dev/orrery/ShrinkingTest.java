package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Probe;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Shrinking never invents a bug: what it returns is a run that the declared world allows. */
class ShrinkingTest {
  /** Ticks every second. */
  static final class Ticker extends Probe {
    int ticks;
    int pokes;

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("tick", ofSeconds(1));
    }

    @Override
    public void onTimer(Context<String> context, String timer) {
      ticks++;
      onStart(context);
    }
  }

  private static Result shrunk(long seed, Consumer<World> faults) {
    SystemDefinition system =
        world -> {
          var nodes = world.nodes("n", 2, Ticker::new);
          faults.accept(world);
          world.always("short", () -> nodes.get(0).state().ticks < 4);
        };
    Subject subject = Subject.of("s", system);
    Result result = Simulation.of(subject).seed(seed).run();
    assertBreaks(result, "short");
    assertThat(Replay.strict(subject, result.trace()).hash()).isEqualTo(result.hash());
    return result;
  }

  @Test
  void aTimerIsNotLeftOutUnlessTimersMayBeLate() {
    assertThat(shrunk(1, world -> {}).figure("steps")).isEqualTo(7);
    assertThat(shrunk(1, world -> world.allow(Fault.lateTimers())).figure("steps")).isEqualTo(4);
  }

  @Test
  void aPauseIsNotStretchedBeyondItsLimit() {
    for (long seed = 1; seed <= 8; seed++) {
      Result result =
          shrunk(seed, world -> world.allow(Fault.pause().lasting(ofMillis(100), ofMillis(500))));
      assertThat(result.figure("steps")).as(result.text()).isEqualTo(7);
    }
  }

  @Test
  void aRestartIsNotMadeQuickerThanItsRule() {
    SystemDefinition system =
        world -> {
          var node =
              world.node(
                  "n",
                  () ->
                      new Probe() {
                        @Override
                        public void onStart(Context<String> context) {
                          context.always("starts once", !context.disk().exists("f"));
                          context.disk().write("f", new byte[1]);
                        }
                      });
          world.allow(Fault.restart().on(node).lasting(ofSeconds(2), ofSeconds(3)));
        };
    List<Entry> entries = Systems.simulate(system, 100).trace().entries();
    assertThat(entries).hasSize(3);
    assertThat(entries.get(2).nanos() - entries.get(1).nanos())
        .isBetween(2_000_000_000L, 3_000_000_000L);
  }

  @Test
  void aReliableMessageIsNotLeftUndelivered() {
    Function<Link, Result> over =
        link ->
            Systems.simulate(
                world -> {
                  var sender = world.node("sender", Ticker::new);
                  var receiver = world.node("receiver", Probe::new);
                  world.network(link);
                  world.action(
                      "poke",
                      sender,
                      (node, context) -> {
                        node.pokes++;
                        context.send(receiver.id(), "poke");
                        context.setTimer("tick", ofSeconds(1));
                      });
                  world.always(
                      "idle",
                      () ->
                          sender.state().pokes == 0
                              || world.now().compareTo(ofSeconds(1)) < 0
                              || sender.state().ticks == 0);
                },
                50);
    assertThat(over.apply(Link.unordered().loss(0.1)).figure("steps")).isEqualTo(2);
    Result reliable = over.apply(Link.unordered());
    long pokes =
        reliable.trace().entries().stream()
            .filter(e -> e.step() instanceof Step.Act)
            .mapToLong(Entry::nanos)
            .findFirst()
            .orElseThrow();
    long end = reliable.trace().entries().get((int) reliable.figure("steps")).nanos();
    boolean delivered =
        reliable.trace().entries().stream().anyMatch(e -> e.step() instanceof Step.Deliver);
    assertThat(delivered || end - pokes <= 200_000_000).as(reliable.text()).isTrue();
  }
}
