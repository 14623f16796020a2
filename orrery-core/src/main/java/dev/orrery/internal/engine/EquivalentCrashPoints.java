package dev.orrery.internal.engine;

import java.util.BitSet;

/**
 * The crash points of one node at which a crash would leave just what it would at the point before,
 * such as "before sync" straight after "after write". Between twins the step is the same, the disk
 * is unchanged, and nothing has entered the run's hash: no message, event, timer or draw.
 */
public final class EquivalentCrashPoints {
  private final BitSet points = new BitSet();
  private long step = -1;
  private long hash;
  private long diskChanges;

  void pass(NodeState node, Simulator simulator) {
    boolean same =
        step == simulator.steps()
            && hash == simulator.hash()
            && diskChanges == node.storage.changes();
    if (same && node.crashPoints < Integer.MAX_VALUE) {
      points.set((int) node.crashPoints);
    }
    step = simulator.steps();
    hash = simulator.hash();
    diskChanges = node.storage.changes();
  }

  /** Whether the point of this number in the whole run is one. */
  public boolean contains(long point) {
    return point < Integer.MAX_VALUE && points.get((int) point);
  }
}
