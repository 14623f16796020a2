package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.search.run.Interruptible;
import dev.orrery.internal.search.run.Launch;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The settings that all the searches of a system have in common. Each starts from a fresh seed, on
 * every core, and one seed gives one result whatever the number of workers.
 *
 * @param <S> the kind of search, so that calls can be chained
 */
public abstract sealed class Search<S extends Search<S>>
    permits Simulation, Exploration, CrashSweep, ClockSweep {
  static final long NO_LIMIT = Long.MAX_VALUE;
  private static final int MOST_WORKERS = 1024;

  final Subject subject;
  long nanos = NO_LIMIT;
  int workers = Runtime.getRuntime().availableProcessors();
  boolean shrinks = true;
  boolean seedGiven;
  Consumer<String> progress = line -> {};
  private Consumer<Result> found = result -> {};
  private long seed = Seeds.fresh();
  private BooleanSupplier interrupted = () -> false;

  Search(Subject subject) {
    this.subject = subject;
    Launch.enableAssertions(subject);
  }

  /** Sets the seed. */
  public final S seed(long seed) {
    this.seed = seed;
    this.seedGiven = true;
    return self();
  }

  /** The seed, to print before the search starts. */
  public long seed() {
    return seed;
  }

  /**
   * Limits the real time spent searching; shrinking comes on top. A random search that uses it up
   * has passed, and one that was to try everything is inconclusive.
   */
  public final S time(Duration time) {
    this.nanos = positive("time", time.toNanos());
    return self();
  }

  /** Sets the number of workers. */
  public final S workers(int workers) {
    if (workers < 1 || workers > MOST_WORKERS) {
      throw new BadInputException("workers must be from 1 to " + MOST_WORKERS + ", not " + workers);
    }
    this.workers = workers;
    return self();
  }

  /** Reports a failure as it was found. */
  public final S withoutShrinking() {
    this.shrinks = false;
    return self();
  }

  /** Stops early, keeping what was found, once a condition holds. Any thread may ask it. */
  public final S stopWhen(BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    return self();
  }

  /** Receives a line on how the search is going, several times a second, from any thread. */
  public final S onProgress(Consumer<String> progress) {
    this.progress = progress;
    return self();
  }

  /**
   * Receives each failure as soon as it is seen, and again whenever shrinking has made it smaller,
   * from any thread. Its trace replays like any other, though outside an exploration it has only
   * the plan of the run, and no steps.
   */
  public final S onFound(Consumer<Result> found) {
    this.found = found;
    return self();
  }

  /**
   * Searches, and shrinks the first failure.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value
   */
  public abstract Result run();

  /** Also holds once the calling thread is interrupted, as by a test's time-out. */
  final BooleanSupplier mustStop() {
    Thread caller = Thread.currentThread();
    return () -> interrupted.getAsBoolean() || caller.isInterrupted();
  }

  /** Runs a search, given when it must stop and where its failures go as they are seen. */
  final Result interruptibly(BiFunction<BooleanSupplier, Consumer<Result>, Result> search) {
    return Interruptible.run(subject, mustStop(), found, search);
  }

  static long positive(String what, long value) {
    if (value < 1) {
      throw new BadInputException(what + " must be at least 1, not " + value);
    }
    return value;
  }

  @SuppressWarnings("unchecked") // each permitted class is its own S
  private S self() {
    return (S) this;
  }
}
