package dev.orrery.internal.simulate;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.HostRuntime;
import dev.orrery.internal.world.Watchdog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deals blocks to worker threads, and adds them up in order so that their number cannot matter. */
public final class Campaign {
  /**
   * What the user asked for.
   *
   * @param nanos the real time allowed
   * @param shard which part of the campaign this is, from 1
   */
  public record Settings(
      Subject subject,
      long seed,
      long runs,
      long nanos,
      int workers,
      int shard,
      int shards,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<String> progress) {}

  /** All that decides which runs a campaign has. */
  record Layout(Subject subject, long seed, long runs, int blockSize, boolean guided) {}

  /** After so many runs, so many distinct features had been seen. */
  record Novelty(long runs, int features) {}

  private static final int GUIDED_BLOCK = 128;

  /** For runs that are slow, or have nothing to learn from each other. */
  private static final int SMALL_BLOCK = 8;

  private static final int MOST_FEATURES = 1 << 20;

  /** A worker thread, and the block that it is on. */
  private final class Worker {
    volatile @Nullable Block block;
    final Watchdog.Watched<Boolean> thread = Watchdog.start(this::work);

    private boolean work() {
      try {
        for (Block next = deal(); next != null; next = deal()) {
          block = next;
          long index = next.index;
          next.run(() -> index > lastNeeded || mustStop(index), this::count);
          finish(next);
        }
        return true;
      } catch (RuntimeException | Error e) {
        lastNeeded = -1;
        throw e;
      }
    }

    private void count(long steps) {
      runsSoFar.incrementAndGet();
      eventsSoFar.addAndGet(steps);
    }
  }

  final Settings settings;
  final Declarations declared;
  final Tally tally = new Tally();
  final List<Novelty> novelty = new ArrayList<>();
  @Nullable Find find;

  private final Layout layout;
  private final long started = System.nanoTime();
  private final AtomicLong runsSoFar = new AtomicLong();
  private final AtomicLong eventsSoFar = new AtomicLong();
  private final SortedMap<Long, Block> finished = new TreeMap<>();
  private final Set<Long> features = new HashSet<>();
  private long nextToDeal;
  private long nextToAdd;
  private boolean addingEnded;

  /** Blocks after the first that failed cannot change the result. */
  private volatile long lastNeeded = Long.MAX_VALUE;

  private Campaign(Settings settings) {
    this.settings = settings;
    this.declared = Launch.declarations(settings.subject);
    boolean guided = Planner.hasFaults(declared);
    int blockSize = guided && !declared.seal().hasHosts() ? GUIDED_BLOCK : SMALL_BLOCK;
    this.layout = new Layout(settings.subject, settings.seed, settings.runs, blockSize, guided);
    this.nextToDeal = settings.shard - 1L;
    this.nextToAdd = nextToDeal;
  }

  public static Result run(Settings settings) {
    Campaign campaign = new Campaign(settings);
    campaign.search();
    if (campaign.find != null
        && campaign.find.failure().signature().equals(Determinism.SIGNATURE)
        && campaign.declared.seal().hasHosts()
        && HostRuntime.get().stopSharingLoaders()) {
      settings.progress.accept("a run did not repeat; starting again with fresh class loaders");
      return run(settings);
    }
    return new Summary(campaign, Results.secondsSince(campaign.started)).result();
  }

  private void search() {
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < settings.workers; i++) {
      workers.add(new Worker());
    }
    while (!workers.isEmpty()) {
      workers.removeIf(this::hasEnded);
      double seconds = Math.max(0.001, Results.secondsSince(started));
      settings.progress.accept(
          Text.count(runsSoFar.get(), "run")
              + ", "
              + Text.count(eventsSoFar.get(), "event")
              + ", "
              + Text.count((long) (runsSoFar.get() / seconds))
              + " runs/s");
    }
    synchronized (this) {
      // Time can run out in an earlier block than the one that failed. The failure is still real.
      for (Block block : finished.values()) {
        if (find == null && block.find != null) {
          tally.add(block.tally);
          find = block.find;
        }
      }
    }
  }

  private boolean hasEnded(Worker worker) {
    try {
      return worker.thread.awaitBriefly() && worker.thread.result();
    } catch (Watchdog.Hang hang) {
      Block block = requireNonNull(worker.block);
      block.hung(hang);
      finish(block);
      return true;
    }
  }

  /** However short the time, the first run is made. */
  private boolean mustStop(long block) {
    boolean first = block == settings.shard - 1L && runsSoFar.get() == 0;
    return settings.interrupted.getAsBoolean()
        || (!first && System.nanoTime() - started >= settings.nanos);
  }

  private synchronized @Nullable Block deal() {
    long index = nextToDeal;
    if (index > lastNeeded || index > (layout.runs - 1) / layout.blockSize || mustStop(index)) {
      return null;
    }
    nextToDeal += settings.shards;
    return new Block(layout, index);
  }

  private synchronized void finish(Block block) {
    if (block.find != null) {
      lastNeeded = Math.min(lastNeeded, block.index);
    }
    finished.put(block.index, block);
    while (!addingEnded && finished.containsKey(nextToAdd)) {
      add(requireNonNull(finished.remove(nextToAdd)));
      nextToAdd += settings.shards;
    }
  }

  /**
   * Only an unbroken stretch of runs counts, so that the same number of runs gives the same hash.
   */
  private void add(Block block) {
    tally.add(block.tally);
    find = block.find;
    addingEnded = block.cutShort || block.find != null;
    if (features.size() < MOST_FEATURES && features.addAll(block.guide.features())) {
      novelty.add(new Novelty(tally.runs, features.size()));
    }
  }
}
