package dev.orrery.internal.world;

import java.util.BitSet;

/**
 * The crash points of one node at which a crash would leave just what it would at the point before,
 * such as "before sync" straight after "after write". Between twins the step is the same, the disk
 * is unchanged, and nothing has entered the run's hash: no message, event, timer or draw.
 */
public final class Twins {
  private final BitSet points = new BitSet();
  private long step = -1;
  private long hash;
  private long diskChanges;

  void pass(Slot slot, Machine machine) {
    boolean same =
        step == machine.steps() && hash == machine.hash() && diskChanges == slot.storage.changes();
    if (same && slot.crashPoints < Integer.MAX_VALUE) {
      points.set((int) slot.crashPoints);
    }
    step = machine.steps();
    hash = machine.hash();
    diskChanges = slot.storage.changes();
  }

  /** Whether the point of this number in the whole run is one. */
  public boolean contains(long point) {
    return point < Integer.MAX_VALUE && points.get((int) point);
  }
}
