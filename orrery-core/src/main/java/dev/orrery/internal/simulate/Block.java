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
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A fixed stretch of a campaign's runs. What it does depends on the seed and its index alone. */
final class Block {
  /** One passing run in so many is run twice. */
  private static final int REPEAT_ONE_IN = 64;

  final long index;
  final Tally tally = new Tally();
  final Guide guide = new Guide();
  @Nullable Find find;

  /** Whether it stopped before its last run for a reason other than a failure. */
  boolean cutShort;

  private final Campaign.Layout layout;
  private final HashLog hashes = new HashLog();

  // The run in progress, for the thread that finds it hanging.
  private volatile long run;
  private volatile @Nullable Plan plan;

  Block(Campaign.Layout layout, long index) {
    this.layout = layout;
    this.index = index;
  }

  /** Runs until the block ends, a run fails or it is told to stop. Reports each run's steps. */
  void run(BooleanSupplier stop, LongConsumer progress) {
    long first = index * layout.blockSize() + 1;
    long last = Math.min(first + layout.blockSize() - 1, layout.runs());
    for (long next = first; next <= last && find == null; next++) {
      if (stop.getAsBoolean()) {
        cutShort = true;
        return;
      }
      run = next;
      progress.accept(runOne());
    }
  }

  void hung(Watchdog.Hang hang) {
    tally.runs++;
    find = new Find(run, seed(), plan, hang.failure, hang.machine.steps());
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
      find = new Find(run, seed, drawn, failure, launch.machine.steps());
    }
    return launch.machine.steps();
  }
}
