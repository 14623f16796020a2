package dev.orrery.suites.evaluate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.TraceText;
import dev.orrery.internal.sweep.Workers;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One evaluation under way: deals out the scenarios, takes their results in order, and sums up. */
final class Sitting implements Workers.Tasks<Dossier> {
  /** What the user asked for; see {@link Evaluation}. */
  record Settings(
      Subject subject,
      Corpus corpus,
      List<WorkflowScenario> scenarios,
      List<Long> seeds,
      int workers,
      boolean secondCrash,
      List<String> command,
      List<KillPoint> kills,
      Duration timeout,
      BooleanSupplier stop,
      Consumer<String> progress) {}

  private final Settings settings;
  private final @Nullable BundleWriter bundle;
  private final List<Dossier> plan;
  private final List<Ruling> rulings = new ArrayList<>();

  // Each holds a sweep until its dossier has been accepted.
  private final Map<Integer, SimulatedSweep> simulated = new ConcurrentHashMap<>();
  private final Map<Integer, RealSweep> real = new ConcurrentHashMap<>();

  private @Nullable SimulatedSweep firstViolated;

  private List<String> lastWords = List.of();
  private boolean stuck;
  private volatile boolean cutShort;

  Sitting(Settings settings, @Nullable BundleWriter bundle) {
    this.settings = settings;
    this.bundle = bundle;
    this.plan = Dossier.plan(settings.scenarios, settings.seeds);
  }

  Result run() {
    Workers.run(plan.size(), settings.workers, this::mustStop, this);
    boolean whole = stuck || rulings.size() == plan.size();
    if (!whole) {
      keepUnfinishedViolations();
    }
    Scoreboard board = new Scoreboard(rulings);
    Trace trace = firstViolated == null ? null : firstViolated.trace(settings.subject);
    ObjectNode figures = Json.object();
    board.addTotals(figures);
    if (bundle != null && (whole || board.cause() == Ruling.Cause.WORKFLOW_FAULT)) {
      try {
        BundleWriter.Saved saved =
            bundle.finish(header(), settings.scenarios, rulings, trace, whole);
        figures.put("hash", saved.hash());
        saved.earlier().ifPresent(earlier -> figures.put("earlierBundle", earlier.toString()));
      } catch (BadInputException e) {
        // The verdict stands without its bundle.
        figures.put("unsaved", e.getMessage());
      }
    }
    figures.putArray("results").addAll(rulings.stream().map(Ruling::toJson).toList());
    return result(board, whole, trace, figures);
  }

  /** A violation is certain even if its scenario was cut short, or an earlier one was. */
  private void keepUnfinishedViolations() {
    for (int index = rulings.size(); index < plan.size(); index++) {
      if (Ruling.of(plan.get(index)).cause() == Ruling.Cause.WORKFLOW_FAULT) {
        keep(index, plan.get(index));
      }
    }
  }

  private boolean mustStop() {
    if (settings.stop.getAsBoolean()) {
      cutShort = true;
    }
    return cutShort;
  }

  @Override
  public Dossier run(int index) {
    Dossier dossier = plan.get(index);
    if (settings.command.isEmpty()) {
      SimulatedSweep sweep =
          new SimulatedSweep(dossier, settings.corpus.workflows(), this::mustStop);
      simulated.put(index, sweep);
      sweep.run(settings.secondCrash);
      return dossier;
    }
    RealSweep sweep =
        new RealSweep(
            dossier,
            new RealSweep.Settings(
                settings.command,
                settings.subject.parameters(),
                settings.kills,
                settings.timeout,
                this::mustStop,
                this::keepOutput));
    real.put(index, sweep);
    try {
      sweep.run();
    } catch (CancellationException e) {
      cutShort = true;
    }
    return dossier;
  }

  private void keepOutput(String name, byte[] content) {
    if (bundle != null) {
      bundle.add(BundleFormat.OUTPUT + name, content);
    }
  }

  @Override
  public Dossier hung(int index, Watchdog.Hang hang) {
    requireNonNull(simulated.get(index)).hung(hang);
    return plan.get(index);
  }

  @Override
  public boolean accept(int index, Dossier dossier) {
    if (cutShort) {
      return false;
    }
    stuck = dossier.isStuck();
    keep(index, dossier);
    settings.progress.accept(
        "scenario " + Text.count(index + 1L) + " of " + Text.count(plan.size()));
    return !stuck;
  }

  private void keep(int index, Dossier dossier) {
    Ruling ruling = Ruling.of(dossier);
    SimulatedSweep sweep = simulated.remove(index);
    RealSweep killed = real.remove(index);
    if (ruling.cause().compareTo(new Scoreboard(rulings).cause()) > 0) {
      firstViolated = ruling.cause() == Ruling.Cause.WORKFLOW_FAULT ? sweep : null;
      lastWords = killed == null ? List.of() : killed.lastWords();
    }
    rulings.add(ruling);
    if (bundle != null) {
      bundle.add(dossier);
    }
    dossier.clear();
  }

  private BundleFormat.Header header() {
    String crashes =
        !settings.command.isEmpty() ? Evaluator.KILL : settings.secondCrash ? "twice" : "once";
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
      Scoreboard board, boolean whole, @Nullable Trace trace, ObjectNode figures) {
    Optional<Ruling> culprit = board.culprit();
    Verdict verdict = whole || culprit.isPresent() ? board.cause().verdict : Verdict.INCONCLUSIVE;
    String property = culprit.map(Ruling::property).orElse(null);
    String unfinished =
        whole && rulings.size() == plan.size()
            ? ""
            : (stuck ? "the workflow got stuck, so the rest was left out" : "interrupted")
                + ", after "
                + rulings.size()
                + " of "
                + Text.count(plan.size(), "result");
    String reason =
        culprit
            .map(
                ruling -> ruling.cause().words() + " in " + ruling.place() + "\n" + ruling.reason())
            .orElse(unfinished);
    String seeds =
        "seed "
            + Seeds.format(settings.seeds.get(0))
            + (settings.seeds.size() > 1 ? " and " + (settings.seeds.size() - 1) + " more" : "");
    String text =
        Results.paragraphs(
            Results.headline(
                verdict,
                Objects.requireNonNullElse(property, settings.subject.name()),
                board.totals() + ", " + seeds),
            Results.indent(reason),
            trace == null ? "" : TraceText.counterexample(trace),
            Results.indent(
                lastWords.isEmpty()
                    ? ""
                    : "the workflow last wrote:\n  " + String.join("\n  ", lastWords)),
            board.table(),
            Results.indent(culprit.isPresent() ? unfinished : ""),
            Results.indent(figures.path("unsaved").asText()),
            Results.indent(
                settings.command.isEmpty()
                    ? ""
                    : "not checked: whether files are synced, which no kill can show"));
    if (!settings.command.isEmpty()) {
      figures.put("syncsChecked", false);
    }
    return new Result(verdict, property, reason, text, trace, figures);
  }
}
