package dev.orrery.suites.conform;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.SuiteFigures;
import dev.orrery.internal.result.SuiteFigures.StepCheck;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mutation test of a suite: the sound fake must pass, and each flaw must fail its step. */
final class FlawCheck {
  /** The steady run and the clock sweep of a fake with some flaw. */
  interface Runs {
    Conformance.SteadyRun steady(String flaw);

    Conformance.SweepRun swept(String flaw);
  }

  private final Runs runs;

  private final List<List<String>> rows = new ArrayList<>();
  private final List<TestCase> cases = new ArrayList<>();
  private final Set<StepCheck> exercised = new HashSet<>();
  private final List<String> mistaken = new ArrayList<>();
  private final List<String> undecided = new ArrayList<>();

  private long lastAdded = System.nanoTime();

  private FlawCheck(Runs runs) {
    this.runs = runs;
  }

  static SuiteResult run(String suite, String against, SuitePlan plan, Runs runs) {
    Conformance.SteadyRun sound = runs.steady(Suite.SOUND);
    SuiteReport report = sound.report();
    if (report == null || sound.result().verdict() != Verdict.PASSED) {
      return sound.withCases();
    }
    FlawCheck check = new FlawCheck(runs);
    check.add(Suite.SOUND, StepResult.Outcome.OK, "passes", report.summary());
    List<Suite.Flaw> flaws = plan.flaws();
    if (flaws.stream().anyMatch(Suite.Flaw::needsClockStep)) {
      // A sweep that fails the sound fake too would seem to catch every clock flaw.
      Conformance.SweepRun swept = runs.swept(Suite.SOUND);
      if (swept.result().verdict() != Verdict.PASSED) {
        return swept.withCases();
      }
      check.add(Suite.SOUND + ", in a clock sweep", StepResult.Outcome.OK, "passes", "");
    }
    flaws.forEach(check::judgeUnlessInterrupted);
    return new SuiteResult(check.result(suite, against, flaws.size(), report), check.cases);
  }

  private void judgeUnlessInterrupted(Suite.Flaw flaw) {
    try {
      if (!Thread.currentThread().isInterrupted()) {
        judge(flaw);
        return;
      }
    } catch (CancellationException e) {
      // What was found of the earlier flaws stands.
    }
    add(flaw.name(), StepResult.Outcome.COULD_NOT_RUN, "NO ANSWER", SuiteRun.INTERRUPTED);
  }

  private void judge(Suite.Flaw flaw) {
    Conformance.SteadyRun steady = runs.steady(flaw.name());
    Verdict verdict = steady.result().verdict();
    List<StepDetail> failures = new ArrayList<>();
    Stream.ofNullable(steady.report())
        .flatMap(report -> report.steps().stream())
        .filter(step -> !step.missed().isEmpty())
        .forEach(step -> failures.add(new StepDetail(step.number(), step.missed())));
    String how = "";
    if (flaw.needsClockStep() && verdict == Verdict.VIOLATED) {
      add(
          flaw.name(),
          StepResult.Outcome.FAILED,
          "FAILS ON A STEADY CLOCK",
          steady.result().property() + "");
      return;
    } else if (flaw.needsClockStep() && verdict == Verdict.PASSED) {
      Conformance.SweepRun swept = runs.swept(flaw.name());
      verdict = swept.result().verdict();
      swept.violations().forEach(breach -> failures.add(StepDetail.of(breach.failure())));
      how =
          swept.violations().stream()
              .findFirst()
              .map(b -> ", when " + b.shift().on(b.node()))
              .orElse("");
    }
    failures.forEach(f -> f.missed().forEach(name -> exercised.add(new StepCheck(f.step(), name))));
    conclude(flaw, verdict, failures, how);
  }

  private void conclude(Suite.Flaw flaw, Verdict verdict, List<StepDetail> failures, String how) {
    int expected = flaw.caughtAt().number;
    if (verdict == Verdict.PASSED) {
      add(
          flaw.name(),
          StepResult.Outcome.FAILED,
          "MISSED",
          "step " + expected + " should see that it " + flaw.description());
    } else if (verdict != Verdict.VIOLATED || failures.isEmpty() || failures.get(0).step() == 0) {
      add(
          flaw.name(),
          StepResult.Outcome.COULD_NOT_RUN,
          "NO ANSWER",
          "see it with flaw=" + flaw.name());
    } else if (failures.get(0).step() == expected) {
      add(
          flaw.name(),
          StepResult.Outcome.OK,
          "caught at step " + expected,
          failures.get(0).missed().get(0) + how);
    } else {
      add(
          flaw.name(),
          StepResult.Outcome.FAILED,
          "CAUGHT AT STEP " + failures.get(0).step(),
          "and not at step " + expected);
    }
  }

  private void add(String flaw, StepResult.Outcome outcome, String finding, String detail) {
    rows.add(List.of(flaw, finding, detail));
    String reason = detail.isEmpty() ? finding : finding + ": " + detail;
    TestCase test = new TestCase("flaw " + flaw, outcome, reason, Results.secondsSince(lastAdded));
    cases.add(test);

    lastAdded = System.nanoTime();
    if (outcome != StepResult.Outcome.OK) {
      (outcome == StepResult.Outcome.FAILED ? mistaken : undecided).add(flaw);
    }
  }

  private Result result(String suite, String against, int flaws, SuiteReport sound) {
    List<StepCheck> checks =
        sound.steps().stream()
            .flatMap(step -> step.checks().stream().map(name -> new StepCheck(step.number(), name)))
            .distinct()
            .toList();
    List<StepCheck> idle = checks.stream().filter(check -> !exercised.contains(check)).toList();
    int caught = flaws - mistaken.size() - undecided.size();
    String summary =
        "%s of %s caught at the expected step; %s of %s exercised"
                .formatted(
                    caught,
                    Text.count(flaws, "flaw"),
                    checks.size() - idle.size(),
                    Text.count(checks.size(), "distinct check"))
            + (mistaken.isEmpty() ? "" : "; not so: " + String.join(", ", mistaken))
            + (undecided.isEmpty() ? "" : "; no answer: " + String.join(", ", undecided));
    Verdict verdict =
        !mistaken.isEmpty()
            ? Verdict.VIOLATED
            : flaws == 0 || !undecided.isEmpty() ? Verdict.INCONCLUSIVE : Verdict.PASSED;

    String unexercised =
        idle.stream()
            .map(check -> "\n  step " + check.step() + ": " + check.name())
            .collect(Collectors.joining());

    String property = verdict == Verdict.VIOLATED ? "every flaw is caught at its step" : null;
    return Outcome.headed(verdict, suite, "the flaws of its fake, " + against)
        .because(property, summary)
        .showing(
            new Section.Rows(rows),
            new Section.Remark(
                idle.isEmpty() ? "" : "no flaw makes these checks fail:" + unexercised),
            new Section.Footer(summary))
        .with(
            new SuiteFigures.Cases(cases.stream().map(test -> test.listed(null, null)).toList()),
            new SuiteFigures.SuiteName(suite),
            new SuiteFigures.Against(against),
            new SuiteFigures.Flaws(flaws, caught),
            new SuiteFigures.Summary(summary),
            new SuiteFigures.Unexercised(idle));
  }
}
