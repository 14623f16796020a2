package dev.orrery.internal.simulate;

import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.HashLog;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.RunAudit;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fixed stretch of a campaign's runs. What it does depends on the seed and its index alone. */
final class Block {
  /** One passing run in so many is run twice. */
  static final int REPEAT_ONE_IN = 64;

  /** Follows a block as it runs. */
  interface Listener {
    boolean mustStop();

    default void starting(long run) {}

    /** Takes the first failure of each cause at once, before it is run again. */
    default void found(Find find) {}

    default void ended(long steps) {}
  }

  final long index;
  private final Layout layout;
  private final Auditor auditor;
  private final BlockPlanner planner;
  private final Tally tally = new Tally();
  private final HashLog hashes = new HashLog();
  private final SortedMap<String, Cause> causes = new TreeMap<>();

  /** Runs that have hung or killed a worker. They are counted, and not made again. */
  private final List<Find> fatal;

  private long firstCounted;

  // The run in progress, for the thread that finds it hanging.
  private volatile long run;
  private volatile @Nullable Plan plan;

  Block(Layout layout, Auditor auditor, long index, List<Find> fatal) {
    this.layout = layout;
    this.auditor = auditor;
    this.planner = new BlockPlanner(layout);
    this.index = index;
    this.fatal = fatal;
  }

  /** This block, in which the runs before one are made only for what they teach the planner. */
  Block countingOnly(long wanted) {
    firstCounted = wanted;
    return this;
  }

  /** Runs until the block ends, a failure ends it or it is told to stop. */
  Harvest run(Listener listener) {
    SortedMap<Long, Find> ahead = new TreeMap<>();
    fatal.forEach(find -> ahead.put(find.run(), find));
    long next = layout.firstRunOf(index);
    long last = Math.min(next + layout.blockSize() - 1, layout.runs());
    for (; next <= last && goesOn() && !listener.mustStop(); next++) {
      Find known = ahead.remove(next);
      if (known != null) {
        countFatal(known);
      } else {
        run = next;
        listener.starting(next);
        listener.ended(runOrRunOutOfMemory(listener));
      }
    }
    boolean cutShort = next <= last && goesOn();
    ahead.values().forEach(this::countFatal);
    return new Harvest(
        index, tally, List.copyOf(planner.features()), List.copyOf(causes.values()), cutShort);
  }

  /** The run in progress, which has hung. */
  Find find(Watchdog.Hang hang) {
    return find(hang.failure, hang.machine.steps());
  }

  /** This block from its start, since the thread that hung may still be changing it. */
  Block again(Find hung) {
    return new Block(
            layout, auditor, index, Stream.concat(fatal.stream(), Stream.of(hung)).toList())
        .countingOnly(firstCounted);
  }

  private Find find(Failure failure, long steps) {
    return new Find(run, layout.seedOf(run), plan, failure, steps);
  }

  private boolean goesOn() {
    return layout.keepsGoing() || causes.isEmpty();
  }

  private void countFatal(Find find) {
    if (goesOn() && find.run() >= firstCounted) {
      tally.runs++;
      add(find);
    }
  }

  private void add(Find find) {
    causes.merge(find.failure().signature(), Cause.of(find), Cause::plus);
  }

  private long runOrRunOutOfMemory(Listener listener) {
    try {
      return runOne(listener);
    } catch (OutOfMemoryError e) {
      countFatal(find(Failure.outOfMemory(e), 0));
      return 0;
    }
  }

  private long runOne(Listener listener) {
    plan = null;
    if (run < firstCounted) {
      return planner.run(run, machine -> {}, drawn -> plan = drawn).machine().steps();
    }
    hashes.clear();
    boolean audited = auditor.wants(run, layout);
    PlannedRun.Outcome outcome =
        planner.run(run, machine -> prepare(machine, audited), drawn -> plan = drawn);
    long steps = outcome.machine().steps();
    Failure failure = outcome.failure();
    if (failure != null && !causes.containsKey(failure.signature())) {
      listener.found(find(failure, steps));
    }
    RunAudit audit = outcome.machine().audit;
    Failure error = audit == null ? null : auditor.check(audit);
    if (error == null && (failure != null || audited || run % REPEAT_ONE_IN == 1)) {
      error = Determinism.check(layout.subject(), outcome, hashes);
    }
    tally.add(run, outcome);
    FaultCoverage.add(outcome, tally.requirements);
    failure = error != null ? error : failure;
    if (failure != null) {
      add(find(failure, steps));
    }
    return steps;
  }

  private void prepare(Machine machine, boolean audited) {
    machine.hashLog = hashes;
    if (audited) {
      RunAudit.attach(machine);
    }
  }
}
