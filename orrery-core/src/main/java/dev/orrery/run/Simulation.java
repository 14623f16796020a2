package dev.orrery.run;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.campaign.AuditSampler;
import dev.orrery.internal.campaign.Campaign;
import dev.orrery.internal.campaign.CampaignSpec;
import dev.orrery.internal.campaign.CheckpointWriter;
import dev.orrery.internal.campaign.JvmWorker;
import dev.orrery.internal.campaign.SingleRun;
import dev.orrery.internal.campaign.ThreadWorker;
import dev.orrery.internal.campaign.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Random search. With neither {@link #runs} nor {@link #time} it makes 1,000 runs; with both it
 * stops at whichever comes first.
 */
public final class Simulation extends Search<Simulation> {
  private OptionalLong runs = OptionalLong.empty();
  private Campaign.Shard shard = Campaign.Shard.WHOLE;
  private long onlyRun;
  private long shrinkNanos = NO_LIMIT;
  private boolean keepsGoing;
  private boolean inWorkerJvms;
  private @Nullable Path folder;
  private List<Path> regressions = List.of();
  private Consumer<String> remarks = line -> {};
  private Consumer<Result> failures = result -> {};

  private Simulation(Subject subject) {
    super(subject);
  }

  /** A search of this subject, from a fresh seed, on every core. */
  public static Simulation of(Subject subject) {
    return new Simulation(subject);
  }

  /**
   * The seed, to print before the search starts. If none was set it is that of an unfinished search
   * which this one {@linkplain #keepIn resumes}, or else a fresh one.
   */
  @Override
  public long seed() {
    if (!seedGiven && folder != null) {
      var terms =
          new CampaignSpec.Terms(subject.name(), subject.parameters(), "", limit(), keepsGoing);
      seed(CheckpointWriter.unfinishedSeed(folder, terms).orElse(super.seed()));
    }
    return super.seed();
  }

  /** Limits the runs, over all shards. A search of one run returns its trace even if it passes. */
  public Simulation runs(long runs) {
    this.runs = OptionalLong.of(positive("runs", runs));
    return this;
  }

  /**
   * Limits the real time spent shrinking a failure. The smallest run so far is then the result,
   * which may differ from one machine to the next.
   */
  public Simulation shrinkTime(Duration time) {
    this.shrinkNanos = positive("the time for shrinking", time.toNanos());
    return this;
  }

  /** Makes only this run of the seed, counting from 1, and returns its trace even if it passes. */
  public Simulation onlyRun(long run) {
    this.onlyRun = positive("the run's number", run);
    return this;
  }

  /** Makes only one part of the campaign's runs: part {@code shard} of {@code shards}, from 1. */
  public Simulation shard(int shard, int shards) {
    this.shard = new Campaign.Shard(shard, shards);
    return this;
  }

  /**
   * Goes on after a failure. Failures are grouped by cause, the smallest of each goes to {@link
   * #onFailure}, and {@link #run} returns the sum of them all.
   *
   * <p>The three shortest runs of each cause are shrunk to find that. The JVM may omit the stack of
   * an exception that it throws itself, such as {@link NullPointerException}, so those are grouped
   * by their class alone.
   */
  public Simulation keepGoing() {
    this.keepsGoing = true;
    return this;
  }

  /**
   * Makes the runs in other JVMs, which are replaced when they crash, hang or grow too big. They
   * find the system by the subject's name, as {@link Catalog#find} does.
   *
   * <p>A handler that does not return fails its run, and the rest go on. The system property {@code
   * orrery.hangSeconds} scales that limit and the one on a worker's silence, and 0 lifts both.
   * Workers ignore Ctrl-C, so that this JVM can keep what they have found.
   */
  public Simulation inWorkerJvms() {
    this.inWorkerJvms = true;
    return this;
  }

  /**
   * Records the search in a folder as it goes. The same search of the same code then resumes where
   * a kill or an interruption left it, and {@link Shards#merge} can join shards.
   *
   * <p>No finished block of runs is lost or run again. Those that were in progress start over, and
   * count once.
   */
  public Simulation keepIn(Path folder) {
    this.folder = folder;
    return this;
  }

  /**
   * Replays this system's traces in these files and folders first, {@linkplain Replay#lenient
   * leniently}. One that does not pass is a failure like any other.
   */
  public Simulation regressions(List<Path> places) {
    this.regressions = List.copyOf(places);
    return this;
  }

  /** Receives lines worth keeping, such as that a worker was replaced, from any thread. */
  public Simulation onRemark(Consumer<String> remarks) {
    this.remarks = remarks;
    return this;
  }

  /** Receives each failure that the search {@linkplain #keepGoing goes on} from. */
  public Simulation onFailure(Consumer<Result> failures) {
    this.failures = failures;
    return this;
  }

  /**
   * Searches, and shrinks the first failure.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value
   */
  @Override
  public Result run() {
    if (onlyRun != 0
        && (runs.isPresent()
            || nanos != NO_LIMIT
            || keepsGoing
            || folder != null
            || inWorkerJvms
            || shard.of() > 1)) {
      throw new BadInputException(
          "a single run takes no limit on runs or time, and cannot keep going, be kept or be"
              + " split");
    }
    Regressions regressed = Regressions.replay(subject, regressions, keepsGoing, remarks);
    if (!keepsGoing && !regressed.failing().isEmpty()) {
      return regressed.failing().get(0);
    }
    regressed.failing().forEach(failures);
    long seed = seed();
    return regressed.counted(
        interruptibly(
            (stop, found) ->
                search(
                    seed,
                    new Campaign.Listener(stop, progress, remarks, found, failures, shrinkNanos))));
  }

  private Result search(long seed, Campaign.Listener listener) {
    CampaignSpec spec = CampaignSpec.of(subject, seed, limit(), keepsGoing);
    if (onlyRun != 0) {
      return SingleRun.of(spec, onlyRun, shrinks, listener);
    }
    AuditSampler auditor = new AuditSampler();
    List<Worker> pool =
        Stream.<Worker>generate(
                () -> inWorkerJvms ? new JvmWorker(spec, workers) : new ThreadWorker(spec, auditor))
            .limit(workers)
            .toList();
    return Campaign.run(new Campaign.Settings(spec, nanos, shard, shrinks, folder), pool, listener);
  }

  private long limit() {
    return CampaignSpec.limit(runs, nanos != NO_LIMIT);
  }
}
