package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.play;
import static dev.orrery.Systems.simulate;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Systems.Probe;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NetworkTest {
  /** Sends 1, 2, 3 and so on, and keeps what it receives. */
  static final class Counter implements Node<Integer> {
    final List<Integer> received = new ArrayList<>();
    int sent;

    void next(Context<Integer> context) {
      context.broadcast(++sent);
    }

    @Override
    public void onMessage(Context<Integer> context, NodeId from, Integer number) {
      received.add(number);
    }

    boolean gotAllInOrder() {
      return IntStream.range(0, received.size()).allMatch(i -> received.get(i) == i + 1);
    }
  }

  static final class Watcher extends Probe {
    @Override
    public void onDisconnect(Context<String> context, NodeId peer) {
      seen.add("closed");
    }

    @Override
    public void onConnect(Context<String> context, NodeId peer) {
      seen.add("open");
    }
  }

  private static NodeGroup<Counter> counters(World world, Link link) {
    var nodes = world.nodes("n", 2, Counter::new);
    world.network(link);
    world.phases(ofSeconds(1), ofSeconds(1));
    world.action("send", nodes, Counter::next).every(ofMillis(20));
    return nodes;
  }

  @Test
  void aFifoLinkStallsButNeverLosesOrReorders() {
    assertPasses(
        simulate(
            world -> {
              var nodes = counters(world, Link.fifo());
              world.allow(Fault.partition(), Fault.clog(), Fault.pause());
              world.always("in order", () -> nodes.all(Counter::gotAllInOrder));
              world.eventually(
                  "all arrive",
                  () -> nodes.get(0).state().received.size() == nodes.get(1).state().sent);
            },
            300));
  }

  @Test
  void anUnorderedLinkReordersAndLosesNothingUnasked() {
    SystemDefinition reorders =
        world -> {
          var nodes = counters(world, Link.unordered());
          world.always("in order", () -> nodes.all(Counter::gotAllInOrder));
        };
    Result result = simulate(reorders, 300);
    assertBreaks(result, "in order");
    assertThat(result.figure("steps")).isEqualTo(3);
    assertPasses(
        simulate(
            world -> {
              var nodes = counters(world, Link.unordered());
              world.allow(Fault.clog(), Fault.pause());
              world.eventually(
                  "all arrive",
                  () -> nodes.get(0).state().received.size() == nodes.get(1).state().sent);
            },
            200));
  }

  @Test
  void aDuplicateOnAFifoLinkFollowsItsOriginal() {
    assertPasses(
        simulate(
            world -> {
              var nodes = counters(world, Link.fifo().duplication(0.3).loss(0.3));
              world.allow(Fault.clog());
              world.always(
                  "never back",
                  () -> nodes.all(n -> n.received.equals(n.received.stream().sorted().toList())));
              world.sometimes(
                  "twice", () -> nodes.any(n -> Set.copyOf(n.received).size() < n.received.size()));
              world.sometimes(
                  "a gap", () -> nodes.any(n -> n.received.contains(3) && !n.received.contains(2)));
              world.reachWithin(100);
            },
            100));
  }

  @Test
  void partitionsTakeEveryShape() {
    Set<String> shapes = new TreeSet<>();
    SystemDefinition system =
        world -> {
          world.nodes("n", 5, Probe::new);
          world.allow(Fault.partition());
        };
    for (long seed = 1; seed <= 60; seed++) {
      for (Entry entry :
          Simulation.of(Subject.of("s", system)).seed(seed).runs(1).run().trace().entries()) {
        if (entry.step() instanceof Step.Cut cut) {
          int involved = cut.from().size() + cut.to().size();
          shapes.add(
              !cut.bothWays()
                  ? "one way"
                  : involved == 4
                      ? "bridge"
                      : involved == 2 ? "link" : cut.from().size() == 1 ? "one node" : "split");
        }
      }
    }
    assertThat(shapes).contains("one way", "bridge", "one node", "split");
  }

  @Test
  void closingAConnectionEmptiesItAndTellsBothEnds() {
    assertPasses(
        play(
            world -> {
              var nodes = world.nodes("n", 2, Watcher::new);
              world.network(Link.fifo());
              Script script = world.script();
              script.startAll();
              script.call(nodes.get(0), "send", (node, context) -> context.broadcast("early"));
              script.pause(nodes.get(1));
              script.disconnect(nodes.get(0), nodes.get(1));
              script.call(nodes.get(0), "send", (node, context) -> context.broadcast("closed"));
              assertThat(script.pending(Messages.any())).isEmpty();
              script.reconnect(nodes.get(0), nodes.get(1));
              assertThat(nodes.get(1).state().seen).isEmpty();
              script.resume(nodes.get(1));
              assertThat(nodes.states())
                  .allMatch(node -> node.seen.equals(List.of("closed", "open")));
            }));
  }

  @Test
  void aPeerLearnsOfACrashByMessageAndOfAPowerLossOnlyAtTheRestart() {
    assertPasses(
        play(
            world -> {
              var nodes = world.nodes("n", 2, Watcher::new);
              world.network(Link.fifo());
              Script script = world.script();
              script.startAll();
              List<String> seen = nodes.get(1).state().seen;
              script.crash(nodes.get(0));
              assertThat(seen).isEmpty();
              script.deliverUntilQuiet();
              assertThat(seen).containsExactly("closed");
              script.start(nodes.get(0));
              script.deliverUntilQuiet();
              script.powerLoss(nodes.get(0));
              script.deliverUntilQuiet();
              assertThat(seen).containsExactly("closed", "open");
              script.start(nodes.get(0));
              script.deliverUntilQuiet();
              assertThat(seen).containsExactly("closed", "open", "closed", "open");
            }));
  }

  @Test
  void aFaultCanBeAimedAtAMessage() {
    SystemDefinition system =
        world -> {
          counters(world, Link.unordered());
          world.allow(Fault.restart().after(Integer.class));
        };
    int crashes = 0;
    for (long seed = 1; seed <= 10; seed++) {
      List<Entry> entries =
          Simulation.of(Subject.of("s", system)).seed(seed).runs(1).run().trace().entries();
      for (int i = 1; i < entries.size(); i++) {
        if (entries.get(i).step() instanceof Step.Crash crash) {
          crashes++;
          assertThat(((Step.Deliver) entries.get(i - 1).step()).message().to())
              .isEqualTo(crash.node());
        }
      }
    }
    assertThat(crashes).isPositive();
  }
}
