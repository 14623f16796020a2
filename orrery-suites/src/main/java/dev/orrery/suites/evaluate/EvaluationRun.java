package dev.orrery.suites.evaluate;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.exec.SweepLoop;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation under way. It runs the scenarios in parallel, takes their results in order, and
 * sums up.
 */
final class EvaluationRun implements SweepLoop.Cases<ScenarioEvidence> {
  /** What the user asked for; see {@link Evaluation}. */
  record Settings(
      Subject subject,
      Corpus corpus,
      List<WorkflowScenario> scenarios,
      List<Long> seeds,
      int workers,
      boolean simulated,
      boolean secondCrash,
      List<String> command,
      List<KillPoint> kills,
      Duration timeout,
      BooleanSupplier stop,
      Consumer<String> progress) {}

  private final Settings settings;
  private final SweepLoop loop;
  private final @Nullable BundleWriter bundle;
  private final List<ScenarioEvidence> plan;
  private final List<ScenarioResult> results = new ArrayList<>();

  // Each holds a sweep until its evidence has been accepted.
  private final Map<Integer, SimulatedSweep> simulated = new ConcurrentHashMap<>();
  private final Map<Integer, KillSweep> real = new ConcurrentHashMap<>();

  private @Nullable SimulatedSweep firstViolated;

  private List<String> lastOutput = List.of();
  private boolean stuck;

  EvaluationRun(Settings settings, @Nullable BundleWriter bundle) {
    this.settings = settings;
    this.loop = new SweepLoop(settings.workers, Long.MAX_VALUE, settings.stop);
    this.bundle = bundle;
    this.plan = ScenarioEvidence.plan(settings.scenarios, settings.seeds);
  }

  Result run() {
    loop.pass(plan.size(), this);
    boolean whole = stuck || results.size() == plan.size();
    if (!whole) {
      keepUnfinishedViolations();
    }
    ResultSummary summary = new ResultSummary(results);
    Trace trace = firstViolated == null ? null : firstViolated.trace(settings.subject);
    List<Figures> figures = new ArrayList<>(summary.figures());
    if (bundle != null && (whole || summary.cause() == ScenarioResult.Cause.WORKFLOW_FAULT)) {
      try {
        BundleWriter.Saved saved =
            bundle.finish(header(), settings.scenarios, results, trace, whole);
        figures.add(new Figures.Hash(saved.hash()));
        saved
            .earlier()
            .ifPresent(
                earlier -> figures.add(new EvaluationFigures.EarlierBundle(earlier.toString())));
      } catch (BadInputException e) {
        // The verdict stands without its bundle.
        figures.add(new Figures.Unsaved(String.valueOf(e.getMessage())));
      }
    }
    figures.add(
        new EvaluationFigures.Scenarios(results.stream().map(ScenarioResult::toJson).toList()));
    return result(summary, whole, trace, figures);
  }

  /** A violation is certain even if its scenario was cut short, or an earlier one was. */
  private void keepUnfinishedViolations() {
    for (int index = results.size(); index < plan.size(); index++) {
      if (ScenarioResult.of(plan.get(index)).cause() == ScenarioResult.Cause.WORKFLOW_FAULT) {
        keep(index, plan.get(index));
      }
    }
  }

  @Override
  public ScenarioEvidence run(int index) {
    ScenarioEvidence evidence = plan.get(index);
    if (settings.simulated) {
      SimulatedSweep sweep = new SimulatedSweep(evidence, engine(evidence.seed), loop::mustStop);
      simulated.put(index, sweep);
      sweep.run(settings.secondCrash);
      return evidence;
    }
    KillSweep sweep =
        new KillSweep(
            evidence,
            new KillSweep.Settings(
                settings.command,
                settings.subject.parameters(),
                settings.kills,
                settings.timeout,
                loop::mustStop,
                this::keepOutput));
    real.put(index, sweep);
    loop.cancellably(sweep::run);
    return evidence;
  }

  private Stage.Engine engine(long seed) {
    return settings.command.isEmpty()
        ? new Stage.OwnEngine(settings.corpus.workflows())
        : new SimulatedProgram(
            settings.command, settings.timeout, seed, settings.subject.parameters());
  }

  private void keepOutput(String name, byte[] content) {
    if (bundle != null) {
      bundle.add(BundleFormat.OUTPUT + name, content);
    }
  }

  @Override
  public ScenarioEvidence hung(int index, Watchdog.Hang hang) {
    requireNonNull(simulated.get(index)).hung(hang);
    return plan.get(index);
  }

  @Override
  public boolean accept(int index, ScenarioEvidence evidence) {
    if (loop.isCutShort()) {
      return false;
    }
    stuck = evidence.isStuck();
    keep(index, evidence);
    settings.progress.accept(
        "scenario " + Text.count(index + 1L) + " of " + Text.count(plan.size()));
    return !stuck;
  }

  private void keep(int index, ScenarioEvidence evidence) {
    ScenarioResult result = ScenarioResult.of(evidence);
    SimulatedSweep sweep = simulated.remove(index);
    KillSweep killed = real.remove(index);
    if (result.cause().compareTo(new ResultSummary(results).cause()) > 0) {
      firstViolated = result.cause() == ScenarioResult.Cause.WORKFLOW_FAULT ? sweep : null;
      lastOutput = killed == null ? List.of() : killed.lastOutput();
    }
    results.add(result);
    if (bundle != null) {
      bundle.add(evidence);
    }
    evidence.clear();
  }

  private BundleFormat.Header header() {
    String crashes = !settings.simulated ? Evaluator.KILL : settings.secondCrash ? "twice" : "once";
    try {
      return new BundleFormat.Header(
          BundleFormat.NAME,
          BundleFormat.VERSION,
          Evaluator.current(crashes, settings.kills.stream().map(KillPoint::toString).toList()),
          settings.subject.name(),
          settings.subject.parameters(),
          settings.command,
          settings.seeds.stream().map(Seeds::format).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Result result(
      ResultSummary summary, boolean whole, @Nullable Trace trace, List<Figures> figures) {
    Optional<ScenarioResult> firstWorst = summary.firstWorst();
    Verdict verdict =
        whole || firstWorst.isPresent() ? summary.cause().verdict : Verdict.INCONCLUSIVE;
    String property = firstWorst.map(ScenarioResult::property).orElse(null);
    String unfinished =
        whole && results.size() == plan.size()
            ? ""
            : (stuck ? "the workflow got stuck, so the rest was left out" : "interrupted")
                + ", after "
                + results.size()
                + " of "
                + Text.count(plan.size(), "result");
    String reason =
        firstWorst
            .map(
                result -> result.cause().words() + " in " + result.place() + "\n" + result.reason())
            .orElse(unfinished);
    String seeds =
        "seed "
            + Seeds.format(settings.seeds.get(0))
            + (settings.seeds.size() > 1 ? " and " + (settings.seeds.size() - 1) + " more" : "");
    String lastWritten =
        lastOutput.isEmpty()
            ? ""
            : "the workflow last wrote:\n  " + String.join("\n  ", lastOutput);
    Outcome outcome =
        Outcome.headed(
                verdict,
                Objects.requireNonNullElse(property, settings.subject.name()),
                summary.totals() + ", " + seeds)
            .because(property, reason)
            .showing(
                new Section.Remark(reason),
                new Section.Counterexample(),
                new Section.Remark(lastWritten),
                summary.table(),
                new Section.Remark(firstWorst.isPresent() ? unfinished : ""),
                new Section.Remark(
                    Figures.find(figures, Figures.Unsaved.class)
                        .map(Figures.Unsaved::unsaved)
                        .orElse("")))
            .withTrace(trace)
            .with(figures);
    return settings.simulated
        ? outcome
        : outcome
            .showing(
                new Section.Remark("not checked: whether files are synced, which no kill can show"))
            .with(new EvaluationFigures.Syncs(false));
  }
}
