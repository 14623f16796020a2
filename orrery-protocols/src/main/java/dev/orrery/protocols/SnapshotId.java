package dev.orrery.protocols;

import dev.orrery.NodeId;
import java.util.Comparator;

/**
 * Names a snapshot. Those of one initiator compare in the order of their start.
 *
 * @param life counts the initiator's starts, from 1
 * @param number counts the snapshots that it started in that life, from 1
 */
public record SnapshotId(NodeId initiator, int life, long number)
    implements Comparable<SnapshotId> {
  private static final Comparator<SnapshotId> ORDER =
      Comparator.comparing(SnapshotId::initiator)
          .thenComparingInt(SnapshotId::life)
          .thenComparingLong(SnapshotId::number);

  @Override
  public int compareTo(SnapshotId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return initiator + "." + life + "." + number;
  }
}
