package dev.orrery.internal.explore;

import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Successors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches the newest state first, so that few wait and memory goes to fingerprints alone. */
final class DepthFirst {
  private static final int REPORT_INTERVAL = 4096;

  private final Crew crew;
  private final Extent extent;
  private final SeenSet seen = new SeenSet(false);

  /** States that any worker may take. Each has its depth as a last number. */
  private final Deque<int[]> shared = new ArrayDeque<>();

  private int busy;
  private volatile boolean hungry;
  private volatile boolean broken;

  DepthFirst(Crew crew, Extent extent) {
    this.crew = crew;
    this.extent = extent;
  }

  /**
   * Says whether anything broke. Which worker saw what first is chance, so it does not say what.
   */
  boolean run(List<Start> starts) {
    Extent.Share share = new Extent.Share();
    for (Start start : starts) {
      if (seen.add(start.print, 0)) {
        share.found(start.print);
        shared.add(Arrays.copyOf(start.state, start.state.length + 1));
      }
    }
    extent.take(share);
    crew.all(this::work, extent::toString);
    return broken;
  }

  private void work(Probe probe) {
    Extent.Share share = new Extent.Share();
    Deque<int[]> stack = new ArrayDeque<>();
    for (int[] root = take(false); root != null; root = take(true)) {
      stack.push(root);
      while (!stack.isEmpty() && !isOver()) {
        visit(probe, stack.pop(), stack, share);
        if (hungry && stack.size() > 1) {
          give(stack.removeLast());
        }
        if (share.states >= REPORT_INTERVAL) {
          extent.take(share);
        }
      }
    }
    extent.take(share);
  }

  private void visit(Probe probe, int[] state, Deque<int[]> stack, Extent.Share share) {
    int depth = state[state.length - 1];
    share.depth = Math.max(share.depth, depth);
    if (probe.visit(state, state.length - 1) != null || probe.hasBrokenStep()) {
      broken = true;
      return;
    }
    Successors successors = probe.successors();
    long[] prints = successors.prints();
    share.transitions += successors.count();
    share.prefetched += seen.prefetch(prints, successors.count());
    for (int i = successors.count() - 1; i >= 0; i--) {
      if (seen.add(prints[i], 0)) {
        share.found(prints[i]);
        int[] next =
            Arrays.copyOfRange(successors.data(), successors.start(i), successors.start(i + 1) + 1);
        next[next.length - 1] = depth + 1;
        stack.push(next);
      }
    }
  }

  private boolean isOver() {
    return broken || crew.allowance.isSpent();
  }

  private synchronized void give(int[] state) {
    shared.add(state);
    hungry = false;
    notifyAll();
  }

  private synchronized int @Nullable [] take(boolean wasBusy) {
    busy -= wasBusy ? 1 : 0;
    try {
      while (shared.isEmpty() && busy > 0 && !isOver()) {
        hungry = true;
        wait(100);
      }
    } catch (InterruptedException e) {
      crew.allowance.stop("it was interrupted");
    }
    if (shared.isEmpty() || isOver()) {
      notifyAll();
      return null;
    }
    busy++;
    return shared.poll();
  }
}
