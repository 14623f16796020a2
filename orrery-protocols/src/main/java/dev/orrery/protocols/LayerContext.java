package dev.orrery.protocols;

import dev.orrery.Call;
import dev.orrery.Choices;
import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The context that a layer gives the node inside it. It lasts for one handler, and passes on all
 * that the layer does not take over.
 *
 * @param <M> the inner node's messages
 * @param <W> the layer's own
 */
abstract class LayerContext<M, W> implements Context<M> {
  /** How much a channel can take. */
  enum Room {
    FREE,
    /** A message would have to queue. */
    WAIT,
    /** A message would be refused. */
    FULL
  }

  final Context<W> outer;
  private final String timerPrefix;

  LayerContext(Context<W> outer, String timerPrefix) {
    this.outer = outer;
    this.timerPrefix = timerPrefix;
  }

  /** The room that the nearest layer with a window has. A bare network takes anything. */
  static Room roomOf(Context<?> context, NodeId to) {
    return context instanceof LayerContext<?, ?> layer ? layer.room(to) : Room.FREE;
  }

  Room room(NodeId to) {
    return roomOf(outer, to);
  }

  @Override
  public NodeId self() {
    return outer.self();
  }

  @Override
  public List<NodeId> peers() {
    return outer.peers();
  }

  @Override
  public void setTimer(String name, Duration min, Duration max) {
    outer.setTimer(unreserved(name), min, max);
  }

  @Override
  public void cancelTimer(String name) {
    outer.cancelTimer(unreserved(name));
  }

  private String unreserved(String timer) {
    if (timer.startsWith(timerPrefix)) {
      throw new IllegalArgumentException(
          "timer names that start '" + timerPrefix + "' are reserved");
    }
    return timer;
  }

  @Override
  public long nanoTime() {
    return outer.nanoTime();
  }

  @Override
  public Instant wallClock() {
    return outer.wallClock();
  }

  @Override
  public Choices random() {
    return outer.random();
  }

  @Override
  public Disk disk() {
    return outer.disk();
  }

  @Override
  public void emit(Record event) {
    outer.emit(event);
  }

  @Override
  public Operation invoke(Call call, Duration timeout) {
    return outer.invoke(call, timeout);
  }

  @Override
  public Operation invoke(Call call) {
    return outer.invoke(call);
  }

  @Override
  public void complete(Operation operation, @Nullable Object result) {
    outer.complete(operation, result);
  }

  @Override
  public void fail(Operation operation) {
    outer.fail(operation);
  }

  @Override
  public void abandon(Operation operation) {
    outer.abandon(operation);
  }

  @Override
  public boolean buggify(String point) {
    return outer.buggify(point);
  }

  @Override
  public void always(String property, boolean holds) {
    outer.always(property, holds);
  }

  @Override
  public void sometimes(String property, boolean holds) {
    outer.sometimes(property, holds);
  }

  @Override
  public void exit(int status) {
    outer.exit(status);
  }
}
