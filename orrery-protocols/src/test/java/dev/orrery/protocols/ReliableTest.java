package dev.orrery.protocols;

import static dev.orrery.protocols.Drive.assertPasses;
import static dev.orrery.protocols.Drive.assertScenarioPasses;
import static dev.orrery.protocols.Drive.simulation;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Verdict;
import dev.orrery.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReliableTest {
  private static final Reliable.Settings SMALL =
      new Reliable.Settings(3, 2, ofMillis(20), ofMillis(100));
  private static final Messages DATA = Messages.any().ofType(Packet.Data.class);

  /** Many are equal, and each must still arrive. */
  private static final List<Integer> WORDS =
      IntStream.range(0, 20).map(i -> i / 2 % 3).boxed().toList();

  /** Sends a list to its peer, as fast as the channel takes it. */
  static final class Talker implements Paced<Integer> {
    final List<Integer> heard = new ArrayList<>();
    final List<String> news = new ArrayList<>();
    private final Deque<Integer> unsent;

    Talker(List<Integer> words) {
      unsent = new ArrayDeque<>(words);
    }

    @Override
    public void onStart(Context<Integer> context) {
      onRoom(context, context.peers().get(0));
    }

    @Override
    public void onRoom(Context<Integer> context, NodeId to) {
      while (!unsent.isEmpty() && Reliable.hasRoom(context, to)) {
        context.send(to, unsent.remove());
      }
    }

    @Override
    public void onMessage(Context<Integer> context, NodeId from, Integer word) {
      heard.add(word);
    }

    @Override
    public void onDisconnect(Context<Integer> context, NodeId peer) {
      news.add("lost " + peer);
    }

    @Override
    public void onConnect(Context<Integer> context, NodeId peer) {
      news.add("found " + peer);
    }

    boolean heardAPrefix() {
      return heard.size() <= WORDS.size() && heard.equals(WORDS.subList(0, heard.size()));
    }
  }

  @Test
  void everyMessageArrivesOnceAndInOrder() {
    assertPasses(
        simulation(
            300,
            world -> {
              var nodes = world.nodes("n", 2, () -> new Reliable<>(new Talker(WORDS), SMALL));
              world.network(Link.unordered().loss(0.4).duplication(0.4));
              world.allow(Fault.partition(), Fault.clog(), Fault.pause());
              world.phases(ofSeconds(1), ofSeconds(10));
              world.always("in order", () -> nodes.all(node -> node.node().heardAPrefix()));
              world.always(
                  "inside the window",
                  () -> world.inFlight().stream().allMatch(message -> isInWindow(message, nodes)));
              world.eventually(
                  "all arrives",
                  () -> nodes.all(node -> node.node().heard.equals(WORDS) && node.isIdle()));
            }));
  }

  private static boolean isInWindow(Message message, NodeGroup<Reliable<Integer, Talker>> nodes) {
    return !(message.payload() instanceof Packet.Data<?> data)
        || data.number() <= nodes.get(message.to()).state().node().heard.size() + SMALL.window();
  }

  @Test
  void theSameNodesFailWithoutTheLayer() {
    Result result =
        simulation(
            300,
            world -> {
              var nodes = world.nodes("n", 2, () -> new Talker(WORDS));
              world.always("in order", () -> nodes.all(Talker::heardAPrefix));
            });
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
  }

  /** Two started nodes that have exchanged one message, which both have forgotten. */
  private record Pair(
      Script script, NodeRef<Reliable<Integer, Talker>> a, NodeRef<Reliable<Integer, Talker>> b) {
    static Pair in(World world) {
      var nodes = world.nodes("n", 2, () -> new Reliable<>(new Talker(List.of()), SMALL));
      Pair pair = new Pair(world.script(), nodes.get(0), nodes.get(1));
      pair.script.startAll();
      pair.send(0);
      pair.script.deliverUntilQuiet();
      return pair;
    }

    void send(int... words) {
      for (int word : words) {
        script.call(a, "send", Reliable.action((talker, context) -> context.send(b.id(), word)));
      }
    }

    void expectHeard(Integer... words) {
      script.expect("heard", List.of(words), b.state().node().heard);
    }
  }

  private static Messages data(long number) {
    return Messages.any().matching(Packet.Data.class, data -> data.number() == number);
  }

  @Test
  void earlyArrivalsWaitAndDuplicatesAreDropped() {
    assertScenarioPasses(
        world -> {
          Pair pair = Pair.in(world);
          pair.send(7, 7, 8);
          pair.script.duplicate(data(2));
          pair.script.deliver(data(4));
          pair.script.deliver(data(3));
          pair.expectHeard(0);
          pair.script.deliverAll(data(2));
          pair.expectHeard(0, 7, 7, 8);
        });
  }

  @Test
  void retransmissionBacksOffUpToItsLimit() {
    assertScenarioPasses(
        world -> {
          Pair pair = Pair.in(world);
          pair.send(1);
          List<Long> gaps = new ArrayList<>();
          for (int i = 0; i < 5; i++) {
            pair.script.drop(DATA);
            long before = pair.a.nanoTime();
            pair.script.fire(pair.a, Reliable.TIMERS + pair.b.id());
            gaps.add((pair.a.nanoTime() - before) / 1_000_000);
          }
          pair.script.expect("gaps", List.of(20L, 40L, 80L, 100L, 100L), gaps);
          pair.script.deliverUntilQuiet();
          pair.expectHeard(0, 1);
          pair.script.expect("timers", List.of(), world.timers(pair.a.id()));
        });
  }

  @Test
  void aSlowPeerGetsOneProbeForEachSilenceAndLostMessagesFollowItsAnswer() {
    assertScenarioPasses(
        world -> {
          Pair pair = Pair.in(world);
          pair.send(1, 2, 3);
          pair.script.advance(ofMillis(20));
          pair.script.expect("sent to a slow peer", 4, pair.script.deliverAll(DATA));
          pair.script.deliverRound();
          pair.script.expect("sent once it answers", List.of(), pair.script.pending(DATA));
          pair.send(4, 5, 6);
          pair.script.dropAll(DATA);
          pair.script.advance(ofMillis(20));
          pair.script.deliverUntilQuiet();
          pair.expectHeard(0, 1, 2, 3, 4, 5, 6);
        });
  }

  @Test
  void aSenderThatIgnoresTheWindowQueuesAndIsThenRefused() {
    assertScenarioPasses(
        world -> {
          Pair pair = Pair.in(world);
          pair.send(1, 2, 3, 4, 5);
          pair.script.expect("on the wire", 3, pair.script.pending(DATA).size());
          pair.script.call(
              pair.a,
              "one too many",
              Reliable.action(
                  (talker, context) -> {
                    assertThat(Reliable.hasRoom(context, pair.b.id())).isFalse();
                    assertThatThrownBy(() -> context.send(pair.b.id(), 6))
                        .hasMessageContaining("5 messages from n-1 to n-2");
                  }));
          pair.script.deliverUntilQuiet();
          pair.expectHeard(0, 1, 2, 3, 4, 5);
        });
  }

  @Test
  void aRestartIsReportedAndNothingFromBeforeItIsDelivered() {
    assertScenarioPasses(
        world -> {
          Pair pair = Pair.in(world);
          pair.send(1);
          pair.script.duplicate(DATA);
          pair.script.powerLoss(pair.b);
          pair.script.start(pair.b);
          pair.script.deliver(DATA);
          pair.script.deliver(Messages.any().to(pair.a));
          pair.script.expect("told", List.of("lost n-2", "found n-2"), pair.a.state().node().news);
          pair.send(2);
          pair.script.deliverUntilQuiet();
          pair.expectHeard(2);
        });
  }
}
