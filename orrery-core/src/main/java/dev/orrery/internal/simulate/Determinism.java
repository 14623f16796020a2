package dev.orrery.internal.simulate;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.HashLog;
import dev.orrery.internal.world.HostRuntime;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.RunAudit;
import dev.orrery.trace.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a plan again, and explains it if the run does not repeat. */
public final class Determinism {
  /** What to look for, in the order in which it is usually found. */
  public static final String LIKELY_CAUSES =
      """
      Likely causes:
        - state that outlives a run: a static field, or an object made outside the definition
        - System.nanoTime, Instant.now, new Random() or UUID.randomUUID in place of the context's
        - the order of a HashMap or HashSet whose keys are enums or have no hashCode of their own
        - a real thread, executor or parallel stream\
      """;

  static final String SIGNATURE = "not deterministic";

  /** Long enough that a run which reads the real clock finds it changed. */
  private static final long REAL_CLOCK_TICK = Duration.ofMillis(2).toNanos();

  private Determinism() {}

  public static Failure error(String what) {
    return new Failure(Verdict.ERROR, "", explained(what), SIGNATURE, null);
  }

  private static String explained(String what) {
    return "the system is not deterministic: " + what + "\n" + LIKELY_CAUSES;
  }

  /**
   * Hosts in this JVM share class loaders between runs until a run does not repeat. Says whether
   * that has just ended, in which case the runs are worth making again.
   */
  static boolean stopsSharingLoaders(Layout layout, List<Cause> causes) {
    return causes.stream().anyMatch(cause -> cause.signature().equals(SIGNATURE))
        && layout.hasHosts()
        && HostRuntime.get().stopSharingLoaders();
  }

  /** Null if the run repeats. */
  public static @Nullable Failure check(
      Subject subject, PlannedRun.Outcome first, HashLog firstHashes) {
    Failure failure = first.failure();
    if (failure != null && !failure.canBeRepeated()) {
      return null;
    }
    RunAudit audit = first.machine().audit;
    HashLog hashes = new HashLog();
    Consumer<Machine> prepare = machine -> machine.hashLog = hashes;
    if (audit != null) {
      LockSupport.parkNanos(REAL_CLOCK_TICK);
      prepare = prepare.andThen(RunAudit::attach);
    }
    PlannedRun.Outcome second = PlannedRun.run(subject, first.plan(), prepare);
    RunAudit again = second.machine().audit;
    Optional<String> kept =
        audit == null || again == null
            ? Optional.empty()
            : audit.sharedState().firstDifference(again.sharedState());
    if (kept.isPresent()) {
      return Failure.hiddenInput(RunAudit.keptIn(kept.get()));
    } else if (second.repeats(first)) {
      // A failure that repeats is real, whatever else the nodes hold.
      return audit == null || again == null || failure != null
          ? null
          : audit
              .differenceFrom(again)
              .map(what -> Failure.hiddenInput(explained(what)))
              .orElse(null);
    }
    int step = firstHashes.firstDifference(hashes);
    if (step < 0 || first.machine().hash() == second.machine().hash()) {
      return error("two runs with one seed " + ending(first) + " and " + ending(second));
    }
    String one = describe(subject, first.plan(), step);
    String other = describe(subject, first.plan(), step);
    String shown = one.equals(other) ? "\n  " + one : "\n  once: " + one + "\n  then: " + other;
    return error("two runs with one seed first differ at step " + step + shown);
  }

  private static String ending(PlannedRun.Outcome outcome) {
    Failure failure = outcome.failure();
    return (failure == null ? "passed" : "broke '" + failure.property() + "'")
        + " after "
        + Text.count(outcome.machine().steps(), "step");
  }

  private static String describe(Subject subject, Plan plan, int step) {
    Consumer<Machine> upToStep =
        machine -> machine.world.stepLimit = Math.min(machine.world.stepLimit, step + 1L);
    Machine machine =
        PlannedRun.run(subject, plan, Launch.recording(Recorder.Detail.FULL).andThen(upToStep))
            .machine();
    for (Entry entry : requireNonNull(machine.recorder).entries()) {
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
