package dev.orrery.protocols;

import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.check.cut.Transition;
import dev.orrery.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds numbered balls and throws them to its peers. No ball is ever made or lost. */
final class Juggler implements Recordable<Juggler.Hands, Juggler.Ball> {
  record Ball(int number) {}

  record Hands(List<Ball> balls) {}

  static final Codec<Hands> HANDS = Codec.of(Hands.class);
  static final Codec<Ball> BALLS = Codec.of(Ball.class);
  static final SnapshotStore<Hands, Ball> STORE = new SnapshotStore<>(HANDS, BALLS);

  /** What the verifier replays the logs with. */
  static final class Rules implements Transition<Hands, Ball> {
    @Override
    public Codec<Hands> states() {
      return HANDS;
    }

    @Override
    public Codec<Ball> messages() {
      return BALLS;
    }

    @Override
    public Hands sent(Hands hands, NodeId to, Ball ball) {
      hands.balls().remove(ball);
      return hands;
    }

    @Override
    public Hands received(Hands hands, NodeId from, Ball ball) {
      hands.balls().add(ball);
      return hands;
    }
  }

  final List<Snapshot<Hands, Ball>> whole = new ArrayList<>();
  final List<String> incomplete = new ArrayList<>();
  List<Ball> balls;
  boolean busy;
  boolean impatient;

  Juggler(int first, int count) {
    balls = new ArrayList<>(IntStream.range(first, first + count).mapToObj(Ball::new).toList());
  }

  /** The numbers of all the balls in a snapshot, sorted. */
  static List<Integer> ballsIn(Snapshot<Hands, Ball> snapshot) {
    Stream<Ball> held = snapshot.states().stream().flatMap(hands -> hands.balls().stream());
    return Stream.concat(held, snapshot.inFlight().stream()).map(Ball::number).sorted().toList();
  }

  void toss(Context<Ball> context) {
    if (!balls.isEmpty() && !context.peers().isEmpty()) {
      context.send(context.random().pick(context.peers()), balls.remove(0));
    }
  }

  void takeSnapshot(Context<Ball> context) {
    Snapshots.start(context);
  }

  @Override
  public void onMessage(Context<Ball> context, NodeId from, Ball ball) {
    balls.add(ball);
  }

  @Override
  public Hands state() {
    return new Hands(balls);
  }

  @Override
  public void restore(Hands hands) {
    balls = hands.balls();
  }

  @Override
  public void onSnapshot(Context<Ball> context, Snapshot<Hands, Ball> snapshot) {
    whole.add(snapshot);
  }

  @Override
  public void onIncomplete(Context<Ball> context, SnapshotId id, String reason) {
    incomplete.add(reason);
  }

  @Override
  public boolean inCriticalSection() {
    return busy;
  }

  @Override
  public boolean cannotWait(NodeId from, Ball ball) {
    return impatient;
  }
}
