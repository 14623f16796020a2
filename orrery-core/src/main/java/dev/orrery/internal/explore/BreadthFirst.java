package dev.orrery.internal.explore;

import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Successors;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches level by level, so that the first counterexample is a shortest one. */
final class BreadthFirst {
  private final Crew crew;
  private final Extent extent;
  private final SeenSet seen = new SeenSet(true);
  private final Deque<Packed> spare = new ArrayDeque<>();
  private Deque<Packed> current = new ArrayDeque<>();
  private Deque<Packed> next = new ArrayDeque<>();
  private int level;
  private int busy;
  private boolean paused;
  private int deepest;
  private volatile boolean brokenState;
  private volatile boolean brokenStep;
  private volatile boolean deeper;

  BreadthFirst(Crew crew, Extent extent) {
    this.crew = crew;
    this.extent = extent;
  }

  /**
   * Searches until the candidates are satisfied, or there is nothing more to search or no allowance
   * for it.
   */
  void run(List<Start> starts, int mostDepth, Candidates candidates) {
    deepest = mostDepth;
    Worker first = new Worker();
    starts.stream()
        .filter(start -> seen.add(start.print, 0))
        .forEach(start -> first.keep(start.state, 0, start.state.length, start.print));
    first.flush();
    nextLevel();
    while (!current.isEmpty() && !crew.allowance.isSpent() && !candidates.areEnough()) {
      paused = false;
      crew.all(probe -> new Worker().work(probe), extent::toString);
      if (brokenState || brokenStep) {
        if (crew.allowance.isSpent()) {
          Stream.of(current, next, spare).forEach(Deque::clear);
        }
        crew.allowance.extendFor(() -> trace(starts, candidates));
        level++;
        nextLevel();
      }
    }
    if (deeper) {
      crew.allowance.stopAtDepth(deepest);
    }
  }

  /**
   * No state knows its parent. The path is found again, by a search that goes only from each level
   * to the next.
   */
  private void trace(List<Start> starts, Candidates candidates) {
    candidates.expect();
    for (Pathfinder.Goal goal :
        List.of(Pathfinder.Goal.BROKEN_STATE, Pathfinder.Goal.BROKEN_STEP)) {
      if (goal == Pathfinder.Goal.BROKEN_STATE ? brokenState : brokenStep) {
        crew.one(
            probe ->
                Optional.of(
                    new Pathfinder(probe, crew.allowance, candidates)
                        .atLevel(starts, seen, level, goal)),
            "tracing a failure");
      }
    }
    brokenState = false;
    brokenStep = false;
  }

  private void nextLevel() {
    Deque<Packed> emptied = current;
    current = next;
    next = emptied;
  }

  /**
   * The next batch of this level. The worker that ends a level starts the next, unless something
   * broke in it.
   */
  private synchronized @Nullable Packed take(Worker worker, @Nullable Packed finished) {
    if (finished != null) {
      finished.clear();
      spare.push(finished);
      busy--;
    }
    while (current.isEmpty() && !paused && !crew.allowance.isSpent()) {
      worker.flush();
      if (busy > 0) {
        awaitOthers();
      } else {
        paused = next.isEmpty() || brokenState || brokenStep;
        if (!paused) {
          level++;
          nextLevel();
        }
        notifyAll();
      }
    }
    if (paused || crew.allowance.isSpent()) {
      worker.flush();
      return null;
    }
    busy++;
    worker.share.depth = level;
    extent.take(worker.share);
    return current.poll();
  }

  @SuppressWarnings("WaitNotInLoop") // the caller loops
  private void awaitOthers() {
    try {
      wait(100);
    } catch (InterruptedException e) {
      crew.allowance.stop("it was interrupted");
    }
  }

  private synchronized Packed exchange(Packed full) {
    if (full.isEmpty()) {
      return full;
    }
    next.add(full);
    return spare.isEmpty() ? new Packed() : spare.pop();
  }

  private final class Worker {
    final Extent.Share share = new Extent.Share();
    private Packed output = new Packed();
    private int[] state = new int[64];

    void work(Probe probe) {
      for (Packed batch = take(this, null); batch != null; batch = take(this, batch)) {
        while (!batch.isEmpty() && !crew.allowance.isSpent()) {
          int length = batch.nextLength();
          if (length > state.length) {
            state = new int[2 * length];
          }
          batch.read(state, length);
          visit(probe, length);
        }
      }
    }

    private void visit(Probe probe, int length) {
      if (probe.visit(state, length) != null) {
        brokenState = true;
        return;
      }
      Successors successors = probe.successors();
      long[] prints = successors.prints();
      int count = successors.count();
      if (share.depth == deepest) {
        deeper =
            deeper
                || probe.hasBrokenStep()
                || IntStream.range(0, count).anyMatch(i -> !seen.contains(prints[i]));
        return;
      } else if (probe.hasBrokenStep()) {
        brokenStep = true;
      }
      share.transitions += count;
      share.prefetched += seen.prefetch(prints, count);
      for (int i = 0; i < count; i++) {
        if (seen.add(prints[i], share.depth + 1)) {
          keep(successors.data(), successors.start(i), successors.start(i + 1), prints[i]);
        }
      }
    }

    void keep(int[] data, int from, int to, long print) {
      share.found(print);
      if (!output.hasRoomFor(to - from)) {
        output = exchange(output);
      }
      output.add(data, from, to);
    }

    void flush() {
      output = exchange(output);
      extent.take(share);
    }
  }
}
