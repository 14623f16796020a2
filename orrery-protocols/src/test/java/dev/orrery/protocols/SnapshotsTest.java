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
import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.check.cut.Cuts;
import dev.orrery.protocols.Juggler.Ball;
import dev.orrery.protocols.Juggler.Hands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  private static final NodeId A = new NodeId("a");
  private static final NodeId B = new NodeId("b");
  private static final NodeId C = new NodeId("c");

  @Test
  void noBallIsMissedOrCountedTwice() {
    assertPasses(simulation(100, SnapshotsTest::jugglers));
  }

  static void jugglers(World world) {
    List<String> names = List.of("a", "b", "c");
    var ring = Topology.ring(names.stream().map(NodeId::new).toList(), 1);
    var settings =
        SnapshotSettings.of(ring, Juggler.STORE).transition(Juggler.Rules.class.getName());
    var nodes =
        world.nodes(
            names,
            id ->
                new Reliable<>(
                    new Snapshots<>(new Juggler(names.indexOf(id.name()), 1), settings)));
    world.network(Link.unordered().loss(0.2).duplication(0.2));
    world.action("toss", nodes, Reliable.action(Snapshots.action(Juggler::toss))).atMost(30);
    world
        .action("snapshot", nodes, Reliable.action(Snapshots.action(Juggler::takeSnapshot)))
        .atMost(3);
    world.check("snapshots are exact", Cuts.exact());
    world.always(
        "each has every ball", () -> nodes.all(node -> haveAllBalls(node.node().node(), 3)));
  }

  private static boolean haveAllBalls(Juggler juggler, int balls) {
    return juggler.whole.stream()
        .allMatch(
            snapshot ->
                Juggler.ballsIn(snapshot).equals(IntStream.range(0, balls).boxed().toList()));
  }

  @Test
  void overlappingSnapshotsAllFinishOnAnyStronglyConnectedTopology() {
    assertPasses(
        simulation(
            200,
            world -> {
              Topology topology = randomTopology(new Random(world.vary("shape", 0, 9999, "")));
              List<NodeId> ids = topology.nodes();
              var settings =
                  SnapshotSettings.of(topology, Juggler.STORE)
                      .withoutTimeout()
                      .transition(Juggler.Rules.class.getName());
              var nodes =
                  world.nodes(
                      ids.stream().map(NodeId::name).toList(),
                      id ->
                          new Reliable<>(
                              new Snapshots<>(new Juggler(2 * ids.indexOf(id), 2), settings)));
              world.network(Link.unordered().loss(0.2).duplication(0.2));
              world.phases(ofMillis(300), ofSeconds(30));
              world.action("toss", nodes, onJuggler(Juggler::toss)).every(ofMillis(5)).atMost(30);
              world
                  .action("snapshot", nodes, onJuggler(Juggler::takeSnapshot))
                  .every(ofMillis(20))
                  .atMost(4);
              world
                  .action("begin", nodes, onJuggler((juggler, context) -> juggler.busy = true))
                  .every(ofMillis(20))
                  .atMost(4);
              world
                  .action("end", nodes, onJuggler((juggler, context) -> juggler.busy = false))
                  .when(node -> node.node().node().busy)
                  .every(ofMillis(20))
                  .fair();
              world.check("exact", Cuts.exact());
              world.always(
                  "all balls",
                  () -> nodes.all(node -> haveAllBalls(node.node().node(), 2 * ids.size())));
              world.always(
                  "none is given up",
                  () -> nodes.all(node -> node.node().node().incomplete.isEmpty()));
              world.eventually("all finish", () -> nodes.all(node -> node.node().isIdle()));
              world.sometimes(
                  "they overlap", () -> nodes.any(node -> node.node().recording().size() > 2));
              world.reachWithin(200);
            }));
  }

  private static BiConsumer<
          Reliable<Signal<Ball>, Snapshots<Hands, Ball, Juggler>>, Context<Packet<Signal<Ball>>>>
      onJuggler(BiConsumer<Juggler, Context<Ball>> body) {
    return Reliable.action(Snapshots.action(body));
  }

  /** A cycle through all nodes, and a few more channels, some perhaps from a node to itself. */
  private static Topology randomTopology(Random random) {
    List<NodeId> ids =
        new ArrayList<>(
            IntStream.range(0, 1 + random.nextInt(6)).mapToObj(i -> new NodeId("n" + i)).toList());
    Collections.shuffle(ids, random);
    Map<NodeId, List<NodeId>> channels = new HashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      NodeId next = ids.get((i + 1) % ids.size());
      channels.put(
          ids.get(i),
          List.of(next, random.nextBoolean() ? next : ids.get(random.nextInt(ids.size()))));
    }
    return Topology.of(channels);
  }

  /** Three jugglers in a one-way ring, each with some balls, under a script and the verifier. */
  private static final class Ring {
    final NodeGroup<Reliable<Signal<Ball>, Snapshots<Hands, Ball, Juggler>>> nodes;
    final Script script;
    SnapshotSettings<Hands, Ball> settings =
        SnapshotSettings.of(Topology.ring(List.of(A, B, C), 1), Juggler.STORE)
            .transition(Juggler.Rules.class.getName());

    Ring(World world, int ballsEach) {
      List<String> names = List.of("a", "b", "c");
      nodes =
          world.nodes(
              names,
              id ->
                  new Reliable<>(
                      new Snapshots<>(
                          new Juggler(ballsEach * names.indexOf(id.name()), ballsEach), settings)));
      world.check("exact", Cuts.exact());
      script = world.script();
      script.startAll();
      snapshot(C);
      script.deliverUntilQuiet();
    }

    void on(NodeId id, BiConsumer<Juggler, Context<Ball>> body) {
      script.call(nodes.get(id), "call", onJuggler(body));
    }

    void snapshot(NodeId id) {
      on(id, Juggler::takeSnapshot);
    }

    Juggler juggler(NodeId id) {
      return nodes.get(id).state().node().node();
    }

    void restartAll(SnapshotSettings<Hands, Ball> next) {
      settings = next;
      script.powerLoss(nodes);
      script.start(nodes);
    }

    /** Takes a snapshot at {@code a} while a ball is on its way there. */
    Snapshot<Hands, Ball> snapshotWithABallInFlight() {
      on(C, Juggler::toss);
      snapshot(A);
      script.deliverUntilQuiet();
      return juggler(A).whole.get(0);
    }
  }

  private static List<Ball> balls(int... numbers) {
    return IntStream.of(numbers).mapToObj(Ball::new).toList();
  }

  @Test
  void aRecordedMessageIsStillDeliveredOnceAndTheStateIsACopy() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          Map<NodeId, Snapshot.Part<Hands, Ball>> parts = ring.snapshotWithABallInFlight().parts();
          assertThat(parts.get(A))
              .isEqualTo(new Snapshot.Part<>(new Hands(balls(0)), Map.of(C, balls(2))));
          assertThat(parts.get(B).inFlight()).isEqualTo(Map.of(A, balls()));
          assertThat(ring.juggler(A).balls).isEqualTo(balls(0, 2));
        });
  }

  @Test
  void aMarkerThatOvertakesDataWaitsItsTurn() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          ring.on(A, Juggler::toss);
          ring.snapshot(A);
          ring.script.deliver(
              Messages.any()
                  .matching(Packet.Data.class, data -> data.message() instanceof Signal.Marker));
          assertThat(ring.script.pending(Messages.link(B, C))).isEmpty();
          ring.script.deliverUntilQuiet();
          assertThat(ring.juggler(A).whole.get(0).parts().get(B).state().balls())
              .isEqualTo(balls(1, 0));
        });
  }

  @Test
  void theCutWaitsForACriticalSectionAndWhatWasSentAfterTheMarkerWaitsForTheCut() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 2);
          ring.on(B, (juggler, context) -> juggler.busy = true);
          ring.on(A, Juggler::toss);
          ring.snapshot(A);
          ring.on(A, Juggler::toss);
          ring.on(B, Juggler::toss);
          ring.script.deliverUntilQuiet();
          assertThat(ring.juggler(A).whole).isEmpty();
          assertThat(ring.juggler(B).balls).isEqualTo(balls(3, 0));
          ring.on(B, (juggler, context) -> juggler.busy = false);
          ring.script.deliverUntilQuiet();
          assertThat(ring.juggler(B).balls).isEqualTo(balls(3, 0, 1));
          assertThat(ring.juggler(A).whole.get(0).parts().get(B).state().balls())
              .isEqualTo(balls(3, 0));
        });
  }

  @Test
  void aCriticalSectionThatNeedsALaterMessageGetsItAndTheSnapshotIsIncomplete() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          ring.on(B, (juggler, context) -> juggler.busy = juggler.impatient = true);
          ring.snapshot(A);
          ring.on(A, Juggler::toss);
          ring.script.deliverUntilQuiet();
          assertThat(ring.juggler(B).balls).isEqualTo(balls(1, 0));
          assertThat(ring.juggler(A).incomplete)
              .singleElement()
              .asString()
              .contains("critical section of b");
        });
  }

  @Test
  void aSnapshotThatTimesOutIsIncompleteForGoodAndTheNextIsWhole() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          ring.script.cut(B, C);
          ring.snapshot(A);
          ring.script.runFor(ofSeconds(31));
          ring.script.healAll();
          ring.script.runFor(ofSeconds(5));
          assertThat(ring.juggler(A).incomplete)
              .containsExactly("a timed out waiting for a marker from [c]");
          assertThat(SnapshotStore.files(ring.nodes.get(A).disk())).isEmpty();
          assertThat(ring.snapshotWithABallInFlight().id()).isEqualTo(new SnapshotId(A, 1, 2));
        });
  }

  @Test
  void afterOneNodeRestartsAloneNoSnapshotIsWhole() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          ring.on(A, Juggler::toss);
          ring.script.deliverUntilQuiet();
          ring.script.restart(B);
          List.of(B, A, C).forEach(ring::snapshot);
          ring.script.runFor(ofSeconds(31));
          List.of(B, A, C).forEach(id -> assertThat(ring.juggler(id).incomplete).hasSize(1));
          assertThat(ring.juggler(A).incomplete.get(0)).contains("may have been lost");
        });
  }

  @Test
  void aSystemRestartsFromASnapshotWithItsMessagesRedelivered() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          ring.snapshotWithABallInFlight();
          ring.on(A, Juggler::toss);
          var stored = Juggler.STORE.latest(ring.nodes.get(A).disk()).orElseThrow();
          ring.restartAll(ring.settings.resumingFrom(stored));
          ring.snapshot(B);
          ring.script.runFor(ofSeconds(5));
          assertThat(ring.juggler(B).whole.get(0).states())
              .extracting(Hands::balls)
              .containsExactly(balls(0, 2), balls(1), balls());
        });
  }

  @Test
  void nodesThatResumedFromDifferentPointsNeverMakeAWholeSnapshot() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1);
          var fresh = ring.settings;
          ring.restartAll(fresh.resumingFrom(ring.snapshotWithABallInFlight()));
          ring.settings = fresh;
          ring.script.restart(C);
          ring.snapshot(A);
          ring.script.runFor(ofSeconds(5));
          assertThat(ring.juggler(A).incomplete)
              .containsExactly("c and a did not start from the same snapshot");
        });
  }

  @Test
  void aLargeStateTravelsInPiecesAndOldSnapshotsAreRemoved() {
    assertScenarioPasses(
        world -> {
          Ring ring = new Ring(world, 1500);
          ring.restartAll(ring.settings.keeping(2));
          for (int i = 0; i < 3; i++) {
            ring.snapshot(A);
            ring.script.deliverUntilQuiet();
          }
          assertThat(Juggler.ballsIn(ring.juggler(A).whole.get(2))).hasSize(4500);
          assertThat(SnapshotStore.files(ring.nodes.get(A).disk()))
              .containsExactly("snapshots/2-2.jsonl", "snapshots/2-3.jsonl");
        });
  }

  @Test
  void aStoredSnapshotIsWholeWhateverStrikesTheDisk() {
    assertPasses(
        simulation(
            300,
            world -> {
              var settings =
                  SnapshotSettings.of(Topology.complete(List.of(A)), Juggler.STORE).keeping(1);
              var node = world.node("a", () -> new Snapshots<>(new Juggler(0, 100), settings));
              Supplier<Boolean> stored =
                  world.remember(false, was -> was || !node.state().node().whole.isEmpty());
              world
                  .action("snapshot", node, Snapshots.action(Juggler::takeSnapshot))
                  .every(ofMillis(100))
                  .atMost(8);
              world.phases(ofSeconds(1), ofSeconds(1));
              world.allow(Fault.powerLoss(), Fault.restart(), Fault.diskFull());
              world.always(
                  "readable, and never lost once reported",
                  () ->
                      Juggler.STORE
                          .latest(node.disk())
                          .map(latest -> Juggler.ballsIn(latest).size() == 100)
                          .orElse(!stored.get()));
            }));
  }

  @Test
  void aTopologyMustBeStronglyConnectedAndASnapshotMustFitIt() {
    assertThatThrownBy(() -> Topology.of(Map.of(A, List.of(B), B, List.of())))
        .hasMessageEndingWith("none from b to a");
    assertThatThrownBy(() -> Topology.of(Map.of(A, List.of(C))))
        .hasMessage("c is not a node of the topology");
    Snapshot<Hands, Ball> lone =
        new Snapshot<>(
            new SnapshotId(A, 1, 1), Map.of(A, new Snapshot.Part<>(new Hands(balls()), Map.of())));
    assertThatThrownBy(
            () ->
                SnapshotSettings.of(Topology.complete(List.of(A, B)), Juggler.STORE)
                    .resumingFrom(lone))
        .hasMessageContaining("other nodes or channels");
  }
}
