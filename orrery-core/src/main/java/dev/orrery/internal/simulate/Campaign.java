package dev.orrery.internal.simulate;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Watchdog;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deals blocks to workers, and adds them up in order so that who ran them cannot matter. */
public final class Campaign implements Worker.Desk {
  /** Which part of a campaign's blocks: every {@code of}-th, counting from 1. */
  public record Shard(int number, int of) {
    public static final Shard WHOLE = new Shard(1, 1);

    public Shard {
      if (number < 1 || number > of) {
        throw new BadInputException(
            "there is no shard " + number + " of " + of + "; shards count from 1");
      }
    }

    long firstBlock() {
      return number - 1L;
    }

    @Override
    public String toString() {
      return number + "/" + of;
    }
  }

  /**
   * The person who waits for a campaign.
   *
   * @param progress takes lines that replace each other
   * @param remarks takes lines that should stay
   * @param found takes each failure as soon as it is seen, as an {@link EarlyFinding}
   * @param results takes each result as soon as it is ready
   */
  public record Audience(
      BooleanSupplier interrupted,
      Consumer<String> progress,
      Consumer<String> remarks,
      Consumer<Result> found,
      Consumer<Result> results) {
    Worker.Observer observer(Layout layout) {
      return new Worker.Observer(
          interrupted, progress, find -> EarlyFinding.of(layout, find).ifPresent(found));
    }
  }

  /**
   * What the user asked for.
   *
   * @param nanos the real time allowed, over all sittings
   * @param folder where to keep the campaign's file, if anywhere
   */
  public record Settings(
      Layout layout, long nanos, Shard shard, boolean shrinks, @Nullable Path folder) {}

  private final Settings settings;
  private final Audience audience;
  private final Layout layout;
  private final Ledger ledger;
  private final InOrder order;
  private final AtomicLong runsSoFar = new AtomicLong();
  private final AtomicLong eventsSoFar = new AtomicLong();
  private final Set<String> announced = ConcurrentHashMap.newKeySet();

  /** The first run is made alone, so that its audit sees the state that no run has touched. */
  private final CompletableFuture<Boolean> firstRunEnded = new CompletableFuture<>();

  private @Nullable Logbook logbook;
  private long nextToDeal;
  private double earlierSeconds;
  private long started;

  /** Blocks after this one cannot change the result. */
  private volatile long lastNeeded;

  private Campaign(Settings settings, Audience audience) {
    this.settings = settings;
    this.audience = audience;
    this.layout = settings.layout;
    this.ledger = new Ledger(layout.keepsGoing());
    this.order = new InOrder(settings.shard);
    this.nextToDeal = settings.shard.firstBlock();
    this.lastNeeded = layout.blockOf(layout.runs());
  }

  /** Gives the audience a result for each cause, and returns the one that sums the campaign up. */
  public static Result run(Settings settings, List<Worker> workers, Audience audience) {
    Campaign campaign = new Campaign(settings, audience);
    try (Logbook logbook = campaign.resume()) {
      campaign.logbook = logbook;
      double seconds = campaign.search(workers);
      if (Determinism.stopsSharingLoaders(settings.layout, campaign.ledger.causes())) {
        audience.progress.accept("a run did not repeat; starting again with fresh class loaders");
        if (logbook != null) {
          logbook.discard();
        }
        return run(settings, workers, audience);
      }
      boolean whole = settings.shard.of() == 1;
      Result result =
          new Summary(settings.layout, campaign.ledger, whole, seconds, audience)
              .result(workers.get(0), settings.shrinks);
      if (logbook != null && !audience.interrupted.getAsBoolean()) {
        logbook.finish();
      }
      return result;
    } finally {
      workers.forEach(Worker::close);
    }
  }

  private @Nullable Logbook resume() {
    if (settings.folder == null) {
      return null;
    }
    var header = CampaignFile.Header.of(layout, settings.shard, settings.shrinks);
    return Logbook.open(settings.folder, header, this::recall, audience.remarks);
  }

  private void recall(CampaignFile.Line line) {
    earlierSeconds = Math.max(earlierSeconds, line.seconds());
    runsSoFar.addAndGet(line.harvest().runs());
    eventsSoFar.addAndGet(line.harvest().events());
    accept(line.harvest());
  }

  private double search(List<Worker> workers) {
    started = System.nanoTime() - (long) (earlierSeconds * 1e9);
    List<Watchdog.Watched<Boolean>> threads =
        workers.stream()
            .map(worker -> Watchdog.start(() -> employ(worker, worker.equals(workers.get(0)))))
            .toList();
    for (Watchdog.Watched<Boolean> thread : threads) {
      while (!thread.awaitBriefly()) {
        showProgress();
      }
    }
    threads.forEach(Watchdog.Watched::result);
    order.rest().forEach(ledger::add);
    return Results.secondsSince(started);
  }

  private boolean employ(Worker worker, boolean first) {
    try {
      if (!first && worker.runsHere()) {
        firstRunEnded.join();
      }
      worker.work(this);
      return true;
    } catch (RuntimeException | Error e) {
      lastNeeded = -1;
      throw e;
    } finally {
      firstRunEnded.complete(true);
    }
  }

  private synchronized void showProgress() {
    double seconds = Math.max(0.001, Results.secondsSince(started));
    int causes = ledger.causes().size();
    audience.progress.accept(
        Text.count(runsSoFar.get(), "run")
            + ", "
            + Text.count(eventsSoFar.get(), "event")
            + ", "
            + Text.count((long) (runsSoFar.get() / seconds))
            + " runs/s"
            + (causes == 0 ? "" : ", failures of " + Text.count(causes, "cause")));
  }

  @Override
  public synchronized OptionalLong deal() {
    while (order.isWhole(nextToDeal)) {
      nextToDeal += settings.shard.of();
    }
    long block = nextToDeal;
    if (mustStop(block)) {
      return OptionalLong.empty();
    }
    nextToDeal += settings.shard.of();
    return OptionalLong.of(block);
  }

  /** However short the time, the first run is made. */
  @Override
  public boolean mustStop(long block) {
    boolean first = block == settings.shard.firstBlock() && runsSoFar.get() == 0;
    return block > lastNeeded
        || audience.interrupted.getAsBoolean()
        || (!first && System.nanoTime() - started >= settings.nanos);
  }

  @Override
  public void count(long runs, long steps) {
    runsSoFar.addAndGet(runs);
    eventsSoFar.addAndGet(steps);
    firstRunEnded.complete(true);
  }

  @Override
  public void found(Find find) {
    if (announced.add(find.failure().signature())) {
      audience.observer(layout).found().accept(find);
    }
  }

  @Override
  public synchronized void finish(Harvest harvest) {
    if (logbook != null) {
      logbook.add(new CampaignFile.Line(Results.secondsSince(started), ledger.news(harvest)));
    }
    accept(harvest);
  }

  @Override
  public void remark(String text) {
    audience.remarks.accept(text);
  }

  private void accept(Harvest harvest) {
    Set<String> known = new HashSet<>();
    ledger.causes().forEach(cause -> known.add(cause.signature()));
    if (!layout.keepsGoing() && !harvest.causes().isEmpty()) {
      lastNeeded = Math.min(lastNeeded, harvest.block());
    }
    order.put(harvest);
    for (Harvest next = order.poll(); next != null; next = order.poll()) {
      ledger.add(next);
    }
    for (Cause cause : ledger.causes()) {
      if (layout.keepsGoing() && !known.contains(cause.signature())) {
        remark(
            "run " + Text.count(cause.firstRun()) + " failed: " + Text.escape(cause.signature()));
      }
    }
  }
}
