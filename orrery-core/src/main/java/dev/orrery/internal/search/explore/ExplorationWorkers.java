package dev.orrery.internal.search.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.search.explore.states.StateExpander;
import dev.orrery.internal.search.explore.states.StateSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The worker pool of a search: watched threads, each with its own expander, under one resource
 * budget.
 */
final class ExplorationWorkers {
  final StateSpace space;
  final ResourceBudget budget;
  final int workers;
  private final Consumer<String> progress;

  ExplorationWorkers(StateSpace space, ResourceBudget budget, Explorer.ExploreOptions settings) {
    this.space = space;
    this.budget = budget;
    this.workers = settings.workers();
    this.progress = settings.progress();
  }

  /** Does a job on every worker, and waits for them all. A worker that throws stops the rest. */
  void all(Consumer<StateExpander> job, Supplier<String> status) {
    run(workers, job, status);
  }

  /** Does a job on one worker. Its result is absent if memory ran out. */
  <T> Optional<T> one(Function<StateExpander, Optional<T>> job, String status) {
    AtomicReference<Optional<T>> result = new AtomicReference<>(Optional.empty());
    run(1, expander -> result.set(job.apply(expander)), () -> status);
    return requireNonNull(result.get());
  }

  private void run(int count, Consumer<StateExpander> job, Supplier<String> status) {
    Phaser defined = new Phaser(count);
    List<Watchdog.Watched<Boolean>> threads =
        IntStream.range(0, count).mapToObj(i -> Watchdog.start(() -> work(job, defined))).toList();
    List<Watchdog.Watched<Boolean>> running = new ArrayList<>(threads);
    try {
      while (!running.isEmpty()) {
        await(running, status);
      }
    } catch (Watchdog.Hang hang) {
      budget.stop("a handler does not return");
      defined.forceTermination();
      throw hang;
    }
    threads.forEach(Watchdog.Watched::result);
  }

  private void await(List<Watchdog.Watched<Boolean>> running, Supplier<String> status) {
    try {
      if (running.get(0).awaitBriefly()) {
        running.remove(0);
      } else {
        Collections.rotate(running, 1);
        budget.review();
        progress.accept(status.get());
      }
    } catch (OutOfMemoryError e) {
      budget.stop(ResourceBudget.MEMORY);
    }
  }

  private boolean work(Consumer<StateExpander> job, Phaser defined) {
    try {
      StateExpander expander;
      try {
        expander = new StateExpander(space);
      } finally {
        // Making an expander runs the definition, which may set static fields.
        defined.arrive();
      }
      defined.awaitAdvance(0);
      expander.use(job);
    } catch (OutOfMemoryError e) {
      // The heap filled between two reviews.
      budget.stop(ResourceBudget.MEMORY);
    } catch (RuntimeException | Error e) {
      budget.stop("a worker failed");
      throw e;
    }
    return true;
  }
}
