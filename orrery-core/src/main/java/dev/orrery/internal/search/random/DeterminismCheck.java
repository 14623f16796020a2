package dev.orrery.internal.search.random;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.EffectLog;
import dev.orrery.internal.engine.HashLog;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.engine.RunAudit;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a plan again, and explains it if the run does not repeat. */
public final class DeterminismCheck {
  /** What to look for, in the order in which it is usually found. */
  public static final String LIKELY_CAUSES =
      """
      Likely causes:
        - state that outlives a run: a static field, or an object made outside the definition
        - System.nanoTime, Instant.now, new Random() or UUID.randomUUID in place of the context's
        - the order of a HashMap or HashSet whose keys are enums or have no hashCode of their own
        - a real thread, executor or parallel stream\
      """;

  private static final String LIKELY_CAUSES_IN_PROGRAMS =
      """
      Likely causes:
        - state that outlives a run: an object made outside the definition, or a cache of the JDK
        - a real file that changes, on the class path or copied to a disk
        - something of the real machine that a host can see, which is a bug in Orrery\
      """;

  /** The property whose breaking only ends a run that has gone on long enough to be compared. */
  public static final String CUT_OFF = "the audited run is short";

  static final String SIGNATURE = Failure.NOT_DETERMINISTIC;

  private static final String NOT_DETERMINISTIC = "the system is not deterministic: ";

  private DeterminismCheck() {}

  public static Failure error(String what) {
    return error(what, LIKELY_CAUSES);
  }

  private static Failure error(String what, String causes) {
    return new Failure(Verdict.ERROR, "", explained(what, causes), SIGNATURE, null);
  }

  /** Whether a failure says that a run does not follow from its plan alone. */
  public static boolean isOutsideInfluence(Failure failure) {
    return !failure.isViolation()
        && Set.of(SIGNATURE, Failure.HIDDEN_INPUT).contains(failure.signature());
  }

  private static String explained(String what, String causes) {
    return NOT_DETERMINISTIC + what + "\n" + causes;
  }

  /**
   * A runtime may share things between runs, such as class loaders, until a run does not repeat.
   * Says whether that has just ended, in which case the runs are worth making again.
   */
  public static boolean isolatesRuns(Subject subject, List<Failure> failures) {
    return failures.stream()
        .filter(failure -> failure.signature().equals(SIGNATURE))
        .findFirst()
        .map(
            failure ->
                failure.reason().replace(NOT_DETERMINISTIC, "").split("\nLikely causes", 2)[0])
        .filter(
            difference ->
                Launch.declarations(subject).runtimes().stream()
                        .filter(runtime -> runtime.isolateRuns("with shared ones " + difference))
                        .count()
                    > 0)
        .isPresent();
  }

  /** Null if the run repeats. */
  public static @Nullable Failure check(
      Subject subject, PlannedRun.Outcome first, HashLog firstHashes) {
    Failure failure = first.failure();
    if (failure != null && !failure.canBeRepeated()) {
      return null;
    }
    RunAudit audit = first.simulator().observer(RunAudit.class);
    HashLog hashes = new HashLog();
    Consumer<Simulator> prepare = simulator -> simulator.logHashes(hashes);
    if (audit != null) {
      awaitNextMillisecond();
      prepare = prepare.andThen(RunAudit::attach);
    }
    if (first.simulator().observer(EffectLog.class) != null) {
      prepare = prepare.andThen(EffectLog::attach);
    }
    PlannedRun.Outcome second = PlannedRun.run(subject, first.plan(), prepare);
    RunAudit again = second.simulator().observer(RunAudit.class);
    Optional<String> kept =
        audit == null || again == null
            ? Optional.empty()
            : audit.sharedState().firstDifference(again.sharedState());
    if (kept.isPresent()) {
      return Failure.hiddenInput(RunAudit.keptIn(kept.get()));
    } else if (second.repeats(first)) {
      // A failure that repeats is real, whatever else the nodes hold.
      return audit == null
              || again == null
              || (failure != null && !failure.property().equals(CUT_OFF))
          ? null
          : audit
              .differenceFrom(again)
              .map(what -> Failure.hiddenInput(explained(what, LIKELY_CAUSES)))
              .orElse(null);
    }
    int step = firstHashes.firstDifference(hashes);
    String what =
        step < 0 || first.simulator().hash() == second.simulator().hash()
            ? ending(first) + " and " + ending(second) + difference(first, second).orElse("")
            : "first differ at step "
                + step
                + difference(first, second)
                    .orElseGet(() -> differenceOfReruns(subject, first, step));
    boolean cheap = first.simulator().world.allCan(Ability.RUN_CHEAPLY);
    return error(
        "two runs with one seed " + what, cheap ? LIKELY_CAUSES : LIKELY_CAUSES_IN_PROGRAMS);
  }

  /** So that a run which reads the real clock finds it changed. */
  private static void awaitNextMillisecond() {
    long now = System.currentTimeMillis();
    // The waits are counted, since a faked clock may stand still.
    for (int i = 0; i < 20 && System.currentTimeMillis() == now; i++) {
      LockSupport.parkNanos(100_000);
    }
  }

  private static Optional<String> difference(PlannedRun.Outcome first, PlannedRun.Outcome second) {
    EffectLog once = first.simulator().observer(EffectLog.class);
    EffectLog then = second.simulator().observer(EffectLog.class);
    return once == null || then == null ? Optional.empty() : once.firstDifference(then);
  }

  /** Makes the run twice more, up to the step, to see what the first two did not show. */
  private static String differenceOfReruns(Subject subject, PlannedRun.Outcome first, int step) {
    Consumer<Simulator> prepare =
        Launch.recording(Recorder.Detail.FULL)
            .andThen(EffectLog::attach)
            .andThen(run -> run.world.stopAfter(Math.min(run.world.stepLimit(), step + 1L)));
    PlannedRun.Outcome third = PlannedRun.run(subject, first.plan(), prepare);
    PlannedRun.Outcome fourth = PlannedRun.run(subject, first.plan(), prepare);
    String one = describe(third.simulator(), step);
    String other = describe(fourth.simulator(), step);
    return difference(third, fourth)
        .orElse(one.equals(other) ? "\n  " + one : "\n  once: " + one + "\n  then: " + other);
  }

  private static String ending(PlannedRun.Outcome outcome) {
    Failure failure = outcome.failure();
    return (failure == null ? "passed" : "broke '" + failure.property() + "'")
        + " after "
        + Text.count(outcome.simulator().steps(), "step");
  }

  private static String describe(Simulator simulator, int step) {
    for (Entry entry : requireNonNull(simulator.recorder()).entries()) {
      if (entry.number() == step) {
        String sends =
            entry.sent().stream()
                .limit(4)
                .map(sent -> sent.text() + " to " + sent.message().to())
                .collect(Collectors.joining(", "));
        return StepText.phrase(entry) + (sends.isEmpty() ? "" : ", which sends " + sends);
      }
    }
    return "the run has ended";
  }
}
