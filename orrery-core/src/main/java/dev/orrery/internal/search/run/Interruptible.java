package dev.orrery.internal.search.run;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a search so that an interruption always ends in a verdict. A search that is slow to stop, as
 * in the middle of a long run, is abandoned, and the best failure that it has seen stands.
 */
public final class Interruptible {
  private static final long POLL_MILLIS = 100;
  private static final int POLLS_TO_STOP = 80;
  private static final long STACK_BYTES = 16 << 20;

  private final Consumer<Result> found;
  private @Nullable Result best;
  private boolean abandoned;

  /** Outlasts the caller's interrupt, which each wait has to clear. */
  private volatile boolean stopping;

  private Interruptible(Consumer<Result> found) {
    this.found = found;
  }

  /**
   * Runs the search, and turns the ways in which its system can break it into results.
   *
   * @param found takes the failures that the search reports as it goes
   */
  public static Result run(
      Subject subject,
      BooleanSupplier stop,
      Consumer<Result> found,
      BiFunction<BooleanSupplier, Consumer<Result>, Result> search) {
    Interruptible run = new Interruptible(found);
    BooleanSupplier mustStop = () -> run.stopping || stop.getAsBoolean();
    FutureTask<Result> task =
        new FutureTask<>(
            () -> ErrorResults.catching(subject, () -> search.apply(mustStop, run::found)));
    Thread thread = new Thread(null, task, "orrery-search", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    for (int polls = 0; polls < POLLS_TO_STOP; polls += run.stopping ? 1 : 0) {
      run.stopping = mustStop.getAsBoolean();
      Optional<Result> result = awaitBriefly(task);
      if (result.isPresent()) {
        return result.get();
      }
    }
    return run.abandon(subject);
  }

  private static Optional<Result> awaitBriefly(FutureTask<Result> task) {
    boolean interrupted = Thread.interrupted();
    try {
      return Optional.of(task.get(POLL_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      interrupted = true;
      return Optional.empty();
    } catch (TimeoutException | OutOfMemoryError e) {
      // An exploration may fill the heap, and deals with that itself.
      return Optional.empty();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void found(Result result) {
    if (!abandoned) {
      if (best == null || Objects.equals(best.property(), result.property())) {
        best = result;
      }
      found.accept(result);
    }
  }

  private synchronized Result abandon(Subject subject) {
    abandoned = true;
    if (best == null) {
      return Results.plain(
          Verdict.INCONCLUSIVE,
          subject.name(),
          "interrupted in the middle of a run, with no failure so far");
    }
    return Outcome.of(best)
        .showing(
            new Section.Remark(
                requireNonNull(best.trace()).entries().isEmpty()
                    ? "interrupted before its steps were written down; a replay shows them"
                    : "interrupted while it was being shrunk"));
  }
}
