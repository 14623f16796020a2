package dev.orrery.check.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * The done operations in the order of their ends, where an operation's place is its rank, and for
 * each end those that are in progress then.
 */
final class Timeline<E> {
  private final List<Op<E>> byEnd;
  private final int[] byStart;

  /** Operations in progress together have different slots, so a few bits describe a set of them. */
  private final int[] slots;

  private final BitSet slotsInUse = new BitSet();
  private final List<int[]> inProgress = new ArrayList<>();
  private final Budget budget;
  private int started;

  Timeline(List<Op<E>> done, Budget budget) {
    this.budget = budget;
    byEnd = new ArrayList<>(done);
    byEnd.sort(Comparator.comparingLong(Op::ended));
    Integer[] ranks = new Integer[byEnd.size()];
    Arrays.setAll(ranks, rank -> rank);
    Arrays.sort(ranks, Comparator.comparingLong(rank -> byEnd.get(rank).invoked()));
    byStart = new int[ranks.length];
    Arrays.setAll(byStart, i -> ranks[i]);
    slots = new int[ranks.length];
  }

  Op<E> op(int rank) {
    return byEnd.get(rank);
  }

  /** The slot of an operation that {@link #inProgressAt} has returned. */
  int slot(int rank) {
    return slots[rank];
  }

  /** The ranks of the operations in progress as this one ends, ascending, so itself first. */
  int[] inProgressAt(int rank) {
    while (inProgress.size() <= rank) {
      extend();
    }
    return inProgress.get(rank);
  }

  private void extend() {
    int rank = inProgress.size();
    int[] before = rank == 0 ? new int[1] : inProgress.get(rank - 1);
    if (rank > 0) {
      slotsInUse.clear(slots[rank - 1]);
    }
    int from = started;
    while (started < byStart.length && !op(rank).precedes(op(byStart[started]))) {
      int slot = slotsInUse.nextClearBit(0);
      slotsInUse.set(slot);
      slots[byStart[started++]] = slot;
    }
    int[] now = Arrays.copyOfRange(before, 1, before.length + started - from);
    System.arraycopy(byStart, from, now, before.length - 1, started - from);
    Arrays.sort(now);
    budget.spend(now.length);
    inProgress.add(now);
  }
}
