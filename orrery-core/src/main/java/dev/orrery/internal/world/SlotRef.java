package dev.orrery.internal.world;

import dev.orrery.Disk;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.internal.disk.NamedFiles;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** The public face of a {@link Slot}. */
final class SlotRef<N> implements NodeRef<N> {
  /** Several of them. */
  record Group<N>(Declarations world, List<NodeRef<N>> members, List<NodeId> ids)
      implements NodeGroup<N> {
    @Override
    public boolean all(Predicate<? super N> condition) {
      world.noteAskedOfAll(ids);
      return NodeGroup.super.all(condition);
    }
  }

  private final Declarations world;
  private final Slot slot;
  private final List<NodeRef<N>> members = List.of(this);

  SlotRef(Declarations world, Slot slot) {
    this.world = world;
    this.slot = slot;
  }

  @Override
  public NodeId id() {
    return slot.id();
  }

  @Override
  public List<NodeId> ids() {
    return slot.id().ids();
  }

  @Override
  public List<NodeRef<N>> members() {
    return members;
  }

  @Override
  @SuppressWarnings("unchecked") // the slot's factory makes nodes of type N
  public N state() {
    world.checkVisible();
    return (N) slot.node();
  }

  @Override
  public boolean isUp() {
    world.checkVisible();
    return slot.up;
  }

  @Override
  public boolean isPresent() {
    world.checkVisible();
    return slot.isPresent();
  }

  @Override
  public boolean isLost() {
    return slot.lost;
  }

  @Override
  public OptionalInt exitStatus() {
    slot.exitStatusWasRead = true;
    return slot.exitStatus;
  }

  @Override
  public long nanoTime() {
    return slot.clock.nanoTime(timeForProperty());
  }

  @Override
  public Instant wallClock() {
    slot.wallClockWatched = true;
    return slot.clock.wall(timeForProperty());
  }

  private long timeForProperty() {
    world.machine().listener.clockRead(slot);
    return world.machine().now();
  }

  @Override
  public Disk disk() {
    world.checkVisible();
    return new NamedFiles(slot.storage, true);
  }

  @Override
  public String toString() {
    return slot.name();
  }
}
