package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.launch.Guard;
import dev.orrery.internal.simulate.Campaign;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Random search. One seed gives one result, whatever the number of workers. With neither {@link
 * #runs} nor {@link #time} it makes 1,000 runs; with both it stops at whichever comes first.
 */
public final class Simulation {
  private static final long DEFAULT_RUNS = 1000;

  private final Subject subject;
  private long seed = Seeds.fresh();
  private OptionalLong runs = OptionalLong.empty();
  private OptionalLong nanos = OptionalLong.empty();
  private int workers = Runtime.getRuntime().availableProcessors();
  private int shard = 1;
  private int shards = 1;
  private boolean shrinks = true;
  private BooleanSupplier interrupted = () -> false;
  private Consumer<String> progress = line -> {};

  private Simulation(Subject subject) {
    this.subject = subject;
  }

  /** A search of this subject, from a fresh seed, on every core. */
  public static Simulation of(Subject subject) {
    return new Simulation(subject);
  }

  /** Sets the seed. */
  public Simulation seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** The seed, to print before the search starts. */
  public long seed() {
    return seed;
  }

  /** Limits the runs, over all shards. A search of one run returns its trace even if it passes. */
  public Simulation runs(long runs) {
    this.runs = OptionalLong.of(Limits.positive("runs", runs));
    return this;
  }

  /** Limits the real time spent searching. Shrinking comes on top. */
  public Simulation time(Duration time) {
    this.nanos = OptionalLong.of(Limits.positive("time", time.toNanos()));
    return this;
  }

  /** Sets the number of threads. */
  public Simulation workers(int workers) {
    this.workers = Limits.workers(workers);
    return this;
  }

  /** Makes only one part of the campaign's runs: part {@code shard} of {@code shards}, from 1. */
  public Simulation shard(int shard, int shards) {
    if (shard < 1 || shard > shards) {
      throw new BadInputException(
          "there is no shard " + shard + " of " + shards + "; shards count from 1");
    }
    this.shard = shard;
    this.shards = shards;
    return this;
  }

  /** Reports a failure as it was found. */
  public Simulation withoutShrinking() {
    this.shrinks = false;
    return this;
  }

  /** Stops early, keeping what was found, once a condition holds. Any thread may ask it. */
  public Simulation stopWhen(BooleanSupplier interrupted) {
    this.interrupted = interrupted;
    return this;
  }

  /** Receives a line on how the search is going, several times a second, from any thread. */
  public Simulation onProgress(Consumer<String> progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Searches, and shrinks the first failure.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value
   */
  public Result run() {
    long limit = runs.orElse(nanos.isPresent() ? Long.MAX_VALUE / 2 : DEFAULT_RUNS);
    Campaign.Settings settings =
        new Campaign.Settings(
            subject,
            seed,
            limit,
            nanos.orElse(Long.MAX_VALUE),
            workers,
            shard,
            shards,
            shrinks,
            Limits.orInterrupt(interrupted),
            progress);
    return Guard.catching(subject, () -> Campaign.run(settings));
  }
}
