package dev.orrery.internal.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.disk.Dump;
import dev.orrery.internal.follow.Follower;
import dev.orrery.internal.follow.Retelling;
import dev.orrery.internal.follow.Timing;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.plan.Strike;
import dev.orrery.internal.script.ScriptStop;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Recorder;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One replay of a trace. */
public final class Replayer {
  private final Subject subject;
  private final Trace trace;
  private final ObjectNode figures = Json.object();

  /** The subject's parameters override the trace's. */
  public Replayer(Subject subject, Trace trace) {
    this.subject =
        new Subject(subject.name(), subject.definition(), trace.header().parameters())
            .with(subject.parameters());
    this.trace = trace;
  }

  /** Takes exactly the trace's steps, and stops at the first that is no longer possible. */
  public Result strictly() {
    return strictly(launch());
  }

  /** Replays strictly, and then writes each node's disk into a folder. */
  public Result dumpingDisks(Path folder) {
    Launch launch = launch();
    Result result = strictly(launch);
    launch.machine.world.slots.forEach(slot -> Dump.write(slot.storage, folder, slot.name()));
    return result;
  }

  private Result strictly(Launch launch) {
    if (launch.machine.hasHosts() && trace.header().plan() != null) {
      return sameRunAgain(launch);
    }
    try {
      Result blocked = compare(launch.machine, trace.header().scripted(), "the script now takes");
      blocked = blocked != null ? blocked : follow(launch);
      return blocked != null ? blocked : verdict(launch, Checks.run(launch.machine), "");
    } finally {
      launch.machine.close();
    }
  }

  /** Takes the steps that are still possible, then finishes under a fair schedule. */
  public Result leniently() {
    Launch launch = launch();
    List<String> missing = new ArrayList<>(trace.header().nodes());
    launch.machine.world.slots.forEach(slot -> missing.remove(slot.name()));
    Result result = leniently(launch);
    if (missing.isEmpty() || result.verdict() != Verdict.PASSED) {
      return result;
    }
    // Their steps were all skipped, which says nothing of whether the bug is fixed.
    String reason =
        "the trace is of "
            + trace.header().system()
            + ", and has nodes that this system lacks: "
            + String.join(", ", missing);
    return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason, figures);
  }

  private Result leniently(Launch launch) {
    Machine machine = launch.machine;
    if (machine.hasHosts() && trace.header().plan() != null) {
      return byPlan(launch);
    }
    try {
      Retelling retelling = new Retelling(machine, Timing.of(trace.header()));
      for (Wanted wanted : Wanted.of(trace.entries(), trace.header().scripted())) {
        if (!machine.hasFailed()) {
          retelling.follow(wanted);
        }
      }
      // A check judges the steps so far. Later ones could hide what it would have found.
      Checks.run(machine);
      if (!trace.header().driver().equals("scenario")) {
        retelling.finish();
      }
      return verdict(launch, Checks.run(machine), describe(retelling));
    } finally {
      machine.close();
    }
  }

  /** Simulates the trace's plan: the same seed, faults and actions, and whatever steps follow. */
  public Result byPlan() {
    return byPlan(launch());
  }

  private Result byPlan(Launch launch) {
    Plan plan = plan();
    String misfit = misfit(plan, launch.machine.world);
    if (misfit != null) {
      launch.machine.close();
      String reason =
          "the trace's plan goes by the order in which things are declared, and "
              + misfit
              + "; declare new ones after the old";
      return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason, figures);
    }
    String what =
        "ran the same plan: "
            + Text.count(plan.faults(), "fault")
            + " and "
            + Text.count(plan.attempts().size(), "action");
    return verdict(launch, PlannedRun.run(launch, plan, null).findings(), what);
  }

  private @Nullable String misfit(Plan plan, Declarations world) {
    List<String> nodes = trace.header().nodes();
    for (Strike strike : plan.strikes()) {
      int i = strike.node();
      if (i >= 0
          && i < nodes.size()
          && (i >= world.slots.size() || !world.slots.get(i).name().equals(nodes.get(i)))) {
        return "node " + (i + 1) + " is no longer '" + nodes.get(i) + "'";
      }
    }
    return plan.misfit(requireNonNull(trace.header().plan()), world);
  }

  /** Hosts cannot be led step by step, so their plan is run and must make the same steps. */
  private Result sameRunAgain(Launch launch) {
    Map<String, Finding> findings = PlannedRun.run(launch, plan(), null).findings();
    Result blocked = compare(launch.machine, trace.entries().size(), "the same plan now leads to");
    return blocked != null ? blocked : verdict(launch, findings, "");
  }

  private Plan plan() {
    JsonNode plan = trace.header().plan();
    if (plan == null) {
      throw new BadInputException(
          "the trace has no plan, because it came from "
              + trace.header().driver()
              + " and not from simulate");
    }
    return Plan.fromJson(plan);
  }

  private Launch launch() {
    return Launch.of(subject, Parameters.Varier.LEAST, Launch.recording(Recorder.Detail.FULL));
  }

  private @Nullable Result follow(Launch launch) {
    Machine machine = launch.machine;
    Follower follower = new Follower(machine, Timing.of(trace.header()));
    for (Wanted wanted : Wanted.of(trace.entries(), trace.header().scripted())) {
      String obstacle = machine.hasFailed() ? null : follower.takeExactly(wanted);
      if (obstacle != null) {
        return blocked(machine, wanted.label(), obstacle);
      }
    }
    return null;
  }

  /** Compares the first entries with steps that were taken without looking at the trace. */
  private @Nullable Result compare(Machine machine, int count, String instead) {
    List<Entry> taken = requireNonNull(machine.recorder).entries();
    for (int i = 0; i < Math.min(count, trace.entries().size()); i++) {
      Entry wanted = trace.entries().get(i);
      if (i >= taken.size()) {
        Failure failure = machine.failure();
        boolean broke = failure != null && !failure.property().equals(ScriptStop.POSSIBLE);
        return broke
            ? null
            : blocked(
                machine,
                wanted.number(),
                failure == null ? "the run now ends before it" : failure.reason());
      } else if (!taken.get(i).step().equals(wanted.step())
          || taken.get(i).nanos() != wanted.nanos()) {
        return blocked(
            machine,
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

  private Result blocked(Machine machine, long step, String why) {
    Entry entry = trace.entries().get((int) (step - trace.entries().get(0).number()));
    String reason = "blocked at step " + step + " (" + StepText.phrase(entry) + "): " + why;
    figures
        .put("blockedAt", step)
        .put("steps", machine.steps())
        .put("hash", Mix.hex(machine.hash()));
    return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason, figures);
  }

  private Result verdict(Launch launch, Map<String, Finding> findings, String note) {
    Machine machine = launch.machine;
    Trace.Header old = trace.header();
    Trace.Header now = launch.header(old.driver());
    Trace.Header header =
        new Trace.Header(
            now.system(),
            now.parameters(),
            now.driver(),
            now.nodes(),
            now.scripted(),
            old.timed(),
            old.allowedDelay(),
            old.plan(),
            old.about());
    Failure failure = machine.failure();
    if (failure == null) {
      return launch.success(header, findings, note, figures);
    }
    boolean again = failure.isViolation() && failure.property().equals(trace.outcome().property());
    String where = (again ? "violated again" : "fails") + " at step " + Text.count(machine.steps());
    return launch.failure(header, note.isEmpty() ? where : where + "; " + note, figures);
  }

  private String describe(Retelling retelling) {
    Retelling.Divergence divergence = retelling.divergence();
    if (divergence == null) {
      return "";
    }
    figures.put("divergedAt", divergence.step());
    return "diverged from the trace at step "
        + divergence.step()
        + " ("
        + divergence.why()
        + "), skipped "
        + Text.count(retelling.skipped(), "step")
        + " and finished under a fair schedule";
  }
}
