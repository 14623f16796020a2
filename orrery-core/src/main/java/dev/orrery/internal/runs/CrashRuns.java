package dev.orrery.internal.runs;

import dev.orrery.Subject;
import dev.orrery.evidence.Event;
import dev.orrery.internal.disk.NamedFiles;
import dev.orrery.internal.engine.EquivalentCrashPoints;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.search.sweep.Baseline;
import dev.orrery.internal.search.sweep.CrashCases;
import dev.orrery.internal.spi.Failure;
import dev.orrery.trace.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one system and seed that differ only in where one node crashes, for a module that
 * judges them itself, by their events. Runs belong on a watched thread, such as those of a {@link
 * SweepLoop}.
 */
public final class CrashRuns {
  /** One class from each package of the core that decides what such a run does. */
  public static final List<Class<?>> PACKAGES =
      List.of(
          CrashRuns.class,
          Baseline.class,
          PlannedRun.class,
          DeterminismCheck.class,
          Simulator.class,
          PointFault.class,
          NamedFiles.class,
          Watchdog.class,
          Failure.class);

  /** Crash points in a row at which a crash leaves just the same, so that one's runs do for all. */
  public record Points(long first, long last) {}

  /** Receives the runs that strike one point. */
  public interface Visitor {
    /**
     * Receives one run.
     *
     * @param disk which disk a power loss left, from 1; 0 for the crash
     */
    void visit(Run run, int disk);
  }

  /** The crashes of a run that has been made, which a later run can repeat and add to. */
  public static final class Crashes {
    public static final Crashes NONE = new Crashes(List.of());

    private final List<PointFault> faults;

    private Crashes(List<PointFault> faults) {
      this.faults = faults;
    }

    public boolean isEmpty() {
      return faults.isEmpty();
    }
  }

  /** A run that has ended. */
  public final class Run {
    private final PlannedRun.Outcome outcome;

    private Run(PlannedRun.Outcome outcome) {
      this.outcome = outcome;
    }

    /** What its nodes emitted. */
    public List<Event> events() {
      return outcome.simulator().evidenceLog.events();
    }

    public @Nullable Failure failure() {
      return outcome.failure();
    }

    /** Whether it got as far as the system's checks. */
    public boolean wasChecked() {
      return !outcome.findings().isEmpty();
    }

    public Crashes crashes() {
      return new Crashes(outcome.plan().pointFaults());
    }

    /** The error, if it never reached a crash point that an earlier run had, under this name. */
    public Optional<Failure> missedCrash(Supplier<String> point) {
      return outcome.crashPoints().struck().size() < outcome.plan().pointFaults().size()
          ? Optional.of(
              DeterminismCheck.error("a later run never reached crash point " + point.get()))
          : Optional.empty();
    }

    /** Its crashes in words, such as {@code crash after write log, then power loss before...}. */
    public String describeCrashes() {
      return CrashCases.describe(outcome);
    }

    /** The node's crash points, in a run with no crash. */
    public List<Points> crashPoints() {
      return grouped(outcome.crashPoints().crashPoints(node()));
    }

    /** The crash points of the node's recovery from its last crash. */
    public List<Points> recoveryPoints() {
      return grouped(outcome.crashPoints().recoveryPoints(CrashCases.USUAL_RECOVERY));
    }

    private NodeState node() {
      return outcome.simulator().world.node(cases.node());
    }

    private List<Points> grouped(long count) {
      List<Points> groups = new ArrayList<>();
      NodeState node = node();
      long first = 0;
      for (long next = 1; next <= count; next++) {
        if (next == count || !outcome.crashPoints().isEquivalent(node, next)) {
          groups.add(new Points(first, next - 1));
          first = next;
        }
      }
      return groups;
    }
  }

  private final Baseline baseline;
  private final CrashCases cases;
  private volatile @Nullable FailingRun firstViolation;

  /**
   * Runs with no actions and no other faults.
   *
   * @param length how long a run goes on before its healed phase
   * @param downtime how long the node stays down
   */
  public CrashRuns(Subject subject, long seed, Duration length, String node, Duration downtime) {
    Plan plan =
        new Plan(
            seed, new TreeMap<>(), length.toNanos(), List.of(), List.of(), List.of(), List.of());
    this.baseline = new Baseline(subject, plan, EquivalentCrashPoints::judgedByEvents);
    this.cases = new CrashCases(baseline, node, downtime.toNanos(), CrashCases.USUAL_OUTCOMES);
  }

  /** Makes the run with no crash twice, and gives the error if it is no ground for a sweep. */
  public Optional<Failure> confirm() {
    return Optional.ofNullable(baseline.confirm(List.of()))
        .map(FailingRun::failure)
        .filter(failure -> !failure.isViolation());
  }

  /** Makes the run with no crash. */
  public Run uncrashed() {
    return noted(baseline.run(List.of()));
  }

  /** Follows earlier crashes with one at a point, and then with a power loss for each disk. */
  public void strike(Crashes earlier, long point, Visitor visitor) {
    cases.strike(earlier.faults, point, (outcome, disk, of) -> visitor.visit(noted(outcome), disk));
  }

  /** Notes that the run in progress never ended. */
  public void hung(Watchdog.Hang hang) {
    if (firstViolation == null) {
      firstViolation = baseline.failingRunOf(hang);
    }
  }

  /** Whether a run has broken a property, or has hung. */
  public boolean hasViolation() {
    return firstViolation != null;
  }

  /**
   * The trace of the first such run, if there was one.
   *
   * @param replayable the same system, under a name by which it can be found
   * @param origin the sweep, for the trace's header
   */
  public @Nullable Trace traceOfViolation(Subject replayable, String origin) {
    FailingRun failing = firstViolation;
    return failing == null
        ? null
        : new Baseline(replayable, baseline.plan())
            .explain(failing, origin, false, () -> false, found -> {}, List.of())
            .trace();
  }

  private Run noted(PlannedRun.Outcome outcome) {
    Failure failure = outcome.failure();
    if (firstViolation == null && failure != null && failure.isViolation()) {
      firstViolation = baseline.failingRunOf(outcome);
    }
    return new Run(outcome);
  }
}
