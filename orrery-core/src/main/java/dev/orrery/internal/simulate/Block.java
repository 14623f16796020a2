package dev.orrery.internal.simulate;

import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.HashLog;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fixed stretch of a campaign's runs. What it does depends on the seed and its index alone. */
final class Block {
  /** One passing run in so many is run twice. */
  private static final int REPEAT_ONE_IN = 64;

  final long index;

  private final Layout layout;
  private final Tally tally = new Tally();
  private final Guide guide = new Guide();
  private final HashLog hashes = new HashLog();
  private final SortedMap<String, Cause> causes = new TreeMap<>();

  /** Runs that have hung or killed a worker. They are counted, and not made again. */
  private final List<Find> fatal;

  // The run in progress, for the thread that finds it hanging.
  private volatile long run;
  private volatile @Nullable Plan plan;

  Block(Layout layout, long index, List<Find> fatal) {
    this.layout = layout;
    this.index = index;
    this.fatal = fatal;
  }

  /**
   * Runs until the block ends, a failure ends it or it is told to stop.
   *
   * @param starting is told each run's number before it
   * @param ended is told each run's steps after it
   */
  Harvest run(BooleanSupplier stop, LongConsumer starting, LongConsumer ended) {
    SortedMap<Long, Find> ahead = new TreeMap<>();
    fatal.forEach(find -> ahead.put(find.run(), find));
    long next = index * layout.blockSize() + 1;
    long last = Math.min(next + layout.blockSize() - 1, layout.runs());
    for (; next <= last && goesOn() && !stop.getAsBoolean(); next++) {
      Find known = ahead.remove(next);
      if (known != null) {
        countFatal(known);
      } else {
        run = next;
        starting.accept(next);
        ended.accept(runOne());
      }
    }
    boolean cutShort = next <= last && goesOn();
    ahead.values().forEach(this::countFatal);
    return new Harvest(
        index, tally, List.copyOf(guide.features()), List.copyOf(causes.values()), cutShort);
  }

  /** The run in progress, which has hung. */
  Find find(Watchdog.Hang hang) {
    return new Find(run, seed(), plan, hang.failure, hang.machine.steps());
  }

  /** This block from its start, since the thread that hung may still be changing it. */
  Block again(Find hung) {
    return new Block(layout, index, Stream.concat(fatal.stream(), Stream.of(hung)).toList());
  }

  private boolean goesOn() {
    return layout.keepsGoing() || causes.isEmpty();
  }

  private void countFatal(Find find) {
    if (goesOn()) {
      tally.runs++;
      add(find);
    }
  }

  private void add(Find find) {
    causes.merge(find.failure().signature(), Cause.of(find), Cause::plus);
  }

  private long seed() {
    return Mix.of(layout.seed(), run);
  }

  private long runOne() {
    long seed = seed();
    plan = null;
    hashes.clear();
    Guide.Lead lead = layout.guided() ? guide.next(seed) : null;
    Parameters.Varier varier = lead == null ? Planner.varier(seed) : lead.plan().varier();
    Launch launch = Launch.of(layout.subject(), varier, machine -> machine.hashLog = hashes);
    Declarations world = launch.machine.world;
    Plan drawn =
        lead == null
            ? Planner.fresh(world, seed)
            : Planner.branch(world, lead.plan(), lead.time(), seed);
    plan = drawn;
    PlannedRun.Outcome outcome = PlannedRun.run(launch, drawn, layout.guided() ? guide : null);
    guide.finished(drawn);
    tally.add(run, outcome);
    Failure failure = outcome.failure();
    if (failure != null || run % REPEAT_ONE_IN == 1) {
      Failure fickle = Determinism.check(layout.subject(), outcome, hashes);
      failure = fickle != null ? fickle : failure;
    }
    if (failure != null) {
      add(new Find(run, seed, drawn, failure, launch.machine.steps()));
    }
    return launch.machine.steps();
  }
}
