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
import dev.orrery.trace.Entry;
import java.util.List;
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

  private Determinism() {}

  public static Failure error(String what) {
    String reason = "the system is not deterministic: " + what + "\n" + LIKELY_CAUSES;
    return new Failure(Verdict.ERROR, "", reason, SIGNATURE, null);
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
    HashLog hashes = new HashLog();
    PlannedRun.Outcome second =
        PlannedRun.run(subject, first.plan(), machine -> machine.hashLog = hashes);
    if (second.repeats(first)) {
      return null;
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
