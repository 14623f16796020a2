package dev.orrery.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.disk.Dump;
import dev.orrery.internal.follow.Follower;
import dev.orrery.internal.follow.Timing;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.script.ScriptStop;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes exactly the run of a trace again, or says where that is no longer possible. */
public final class StrictReplay {
  private static final String ADVICE =
      ". This run is not the trace's; a lenient replay tells whether the bug is gone";

  private final ReplaySession session;
  private final Trace trace;
  private final Launch launch;
  private final Machine machine;

  /** The subject's parameters override the trace's. */
  public StrictReplay(Subject subject, Trace trace) {
    this.session = new ReplaySession(subject, trace);
    this.trace = trace;
    this.launch = session.launch();
    this.machine = launch.machine;
  }

  public Result run() {
    try {
      return session.goesByPlan(launch) ? byPlan() : bySteps();
    } finally {
      machine.close();
    }
  }

  /** Replays, and then writes each node's disk into a folder. */
  public Result runAndDumpDisks(Path folder) {
    Result result = run();
    machine.world.slots.forEach(slot -> Dump.write(slot.storage, folder, slot.name()));
    return result;
  }

  private Result bySteps() {
    Result blocked = compareSteps(trace.header().scripted(), "the script now takes");
    if (blocked != null) {
      return blocked;
    }
    Follower follower = new Follower(machine, Timing.of(trace.header()));
    for (Wanted wanted : Wanted.of(trace.entries(), trace.header().scripted())) {
      String obstacle = machine.hasFailed() ? null : follower.takeExactly(wanted);
      if (obstacle != null) {
        return session.departed(machine, "blocked", wanted.label(), obstacle);
      }
    }
    return verdict(Checks.run(machine));
  }

  private Result byPlan() {
    String misfit = session.misfit(machine.world);
    if (misfit != null) {
      return session.inconclusive(misfit);
    }
    Map<String, Finding> findings = PlannedRun.run(launch, session.plan(), null).findings();
    if (trace.entries().isEmpty() && !machine.hasFailed()) {
      return session.inconclusive(
          "the trace was saved before its steps were known, and its plan no longer fails. Replay it"
              + " leniently");
    }
    Result blocked =
        session.isAgain(machine.failure())
            ? null
            : compareSteps(trace.entries().size(), "the same plan now leads to");
    return blocked != null ? blocked : verdict(findings);
  }

  /** The same steps can hide other choices, and a run that passes under those proves nothing. */
  private Result verdict(Map<String, Finding> findings) {
    if (machine.hasFailed() || Mix.hex(machine.hash()).equals(trace.outcome().hash())) {
      return session.verdict(launch, findings, "");
    }
    List<Entry> taken = taken();
    for (int i = 0; i < Math.min(taken.size(), trace.entries().size()); i++) {
      String difference = difference(trace.entries().get(i), taken.get(i));
      if (difference != null) {
        return session.departed(machine, "departed", taken.get(i).number(), difference + ADVICE);
      }
    }
    return machine.hasHosts() && !trace.entries().isEmpty()
        ? session.departed(
            machine,
            "departed",
            trace.entries().get(trace.entries().size() - 1).number(),
            "by its end the threads had run in another order, or done something else" + ADVICE)
        : session.verdict(launch, findings, "");
  }

  /** What a node sends may differ, as that is how a fix shows. What it is given may not. */
  private @Nullable String difference(Entry then, Entry now) {
    if (!then.draws().equals(now.draws())) {
      return "it makes other random choices";
    } else if (!machine.hasHosts()) {
      return null;
    } else if (!then.sent().equals(now.sent())) {
      return "it sends something else";
    }
    return then.changes().equals(now.changes()) ? null : "it publishes something else";
  }

  /** Compares the first entries with steps that were taken without looking at the trace. */
  private @Nullable Result compareSteps(int count, String instead) {
    List<Entry> taken = taken();
    for (int i = 0; i < Math.min(count, trace.entries().size()); i++) {
      Entry wanted = trace.entries().get(i);
      if (i >= taken.size()) {
        Failure failure = machine.failure();
        boolean broke = failure != null && !failure.property().equals(ScriptStop.POSSIBLE);
        return broke
            ? null
            : session.departed(
                machine,
                "blocked",
                wanted.number(),
                failure == null ? "the run now ends before it" : failure.reason());
      } else if (!taken.get(i).step().equals(wanted.step())
          || taken.get(i).nanos() != wanted.nanos()) {
        return session.departed(
            machine,
            "blocked",
            wanted.number(),
            instead
                + " "
                + StepText.phrase(taken.get(i))
                + " at "
                + Text.moment(taken.get(i).nanos()));
      }
    }
    return null;
  }

  private List<Entry> taken() {
    return requireNonNull(machine.recorder).entries();
  }
}
