package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.world.Watchdog;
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
 * Runs a search on watched threads, each with a probe of its own, and keeps an eye on its
 * allowance.
 */
final class Crew {
  final Space space;
  final Allowance allowance;
  final int workers;
  private final Consumer<String> progress;

  Crew(Space space, Allowance allowance, Explorer.Settings settings) {
    this.space = space;
    this.allowance = allowance;
    this.workers = settings.workers();
    this.progress = settings.progress();
  }

  /** Does a job on every worker, and waits for them all. A worker that throws stops the rest. */
  void all(Consumer<Probe> job, Supplier<String> status) {
    run(workers, job, status);
  }

  /** Does a job on one worker. Its result is absent if memory ran out. */
  <T> Optional<T> one(Function<Probe, Optional<T>> job, String status) {
    AtomicReference<Optional<T>> result = new AtomicReference<>(Optional.empty());
    run(1, probe -> result.set(job.apply(probe)), () -> status);
    return requireNonNull(result.get());
  }

  private void run(int count, Consumer<Probe> job, Supplier<String> status) {
    Phaser defined = new Phaser(count);
    List<Watchdog.Watched<Boolean>> threads =
        IntStream.range(0, count).mapToObj(i -> Watchdog.start(() -> work(job, defined))).toList();
    List<Watchdog.Watched<Boolean>> running = new ArrayList<>(threads);
    try {
      while (!running.isEmpty()) {
        await(running, status);
      }
    } catch (Watchdog.Hang hang) {
      allowance.stop("a handler does not return");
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
        allowance.review();
        progress.accept(status.get());
      }
    } catch (OutOfMemoryError e) {
      allowance.stop(Allowance.MEMORY);
    }
  }

  private boolean work(Consumer<Probe> job, Phaser defined) {
    try {
      Probe probe;
      try {
        probe = new Probe(space);
      } finally {
        // Making a probe runs the definition, which may set static fields.
        defined.arrive();
      }
      defined.awaitAdvance(0);
      probe.use(job);
    } catch (OutOfMemoryError e) {
      // The heap filled between two reviews.
      allowance.stop(Allowance.MEMORY);
    } catch (RuntimeException | Error e) {
      allowance.stop("a worker failed");
      throw e;
    }
    return true;
  }
}
