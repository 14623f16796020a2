package dev.orrery.internal.search.random;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.Faults;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.search.follow.RecordedStep;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.internal.search.follow.Timing;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.search.run.Traces;
import dev.orrery.internal.search.shrink.Shrinker;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shrinks a search's failure, writes its trace by running it again, and words the result. */
public final class FailureExplainer {
  /**
   * The search that found a failure.
   *
   * @param origin where in it, for the headline
   * @param about the same, for the trace's header
   * @param found takes each smaller run of the failure, and each other failure that is met
   */
  public record Settings(
      Subject subject,
      String origin,
      SortedMap<String, String> about,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<String> progress,
      Consumer<FailingRun> found) {}

  /** A storm cannot be shrunk, and more of its steps than this make too large a trace to read. */
  private static final long MOST_OF_A_STORM = 150_000;

  /** Each takes a run. */
  private static final int MOST_DISKS = 5;

  private final Settings settings;
  private final Subject subject;
  private final FailingRun failingRun;
  private final List<Figures> figures;
  private final String origin;
  private final Map<String, Failure> alsoMet = new ConcurrentSkipListMap<>();

  /** Whether the failure is that of a random run, for which any other such run may stand. */
  private final boolean isRandom;

  public FailureExplainer(Settings settings, FailingRun failingRun, List<Figures> figures) {
    this(settings, failingRun, figures, false);
  }

  private FailureExplainer(
      Settings settings, FailingRun failingRun, List<Figures> figures, boolean isRandom) {
    this.isRandom = isRandom;
    this.settings = settings;
    this.subject = settings.subject();
    this.failingRun = failingRun;
    this.figures =
        Stream.concat(
                figures.stream(),
                Stream.of(new SearchFigures.Signature(failingRun.failure().signature())))
            .toList();
    this.origin = settings.origin();
  }

  /** The explainer of a random run's failure, for which any other such run may stand. */
  public static FailureExplainer ofRandomRun(Settings settings, FailingRun failingRun) {
    return new FailureExplainer(
        settings, failingRun, List.of(new SearchFigures.Run(failingRun.run())), true);
  }

  public Result result() {
    Failure failure = failingRun.failure();
    Plan plan = failingRun.plan();
    if (plan == null
        || failure.signature().equals(DeterminismCheck.SIGNATURE)
        || !failure.canBeRepeated()) {
      return withoutTrace(failure);
    } else if (failure.property().equals(Failure.NO_HANG)) {
      return Watchdog.call(() -> upToHang(plan));
    } else if (Failure.isEndless(failure.property()) && failingRun.steps() > MOST_OF_A_STORM) {
      return planAlone();
    } else if (!settings.shrinks() || Failure.isEndless(failure.property())) {
      return Watchdog.call(() -> explain(plan, null, Map.of(), 0));
    }
    Shrinker shrinker =
        new Shrinker(
            subject, plan, failure, settings.interrupted(), settings.progress(), this::met);
    shrinker.shrink(isRandom ? this::freshRun : null);
    Map<String, String> about =
        shrinker.withoutOneFault().map(what -> Map.of(Faults.WITHOUT_ONE, what)).orElse(Map.of());
    Result whole = Watchdog.call(() -> explain(shrinker.plan(), shrinker.steps(), about, 0));
    return mentioningOthers(
        shrinker.steps() == null
            ? clearingDisks(cutShort(whole, shrinker.plan(), about), shrinker.plan())
            : whole);
  }

  /** Tries for each disk that discards something whether the run also fails if it does not. */
  private Result clearingDisks(Result result, Plan plan) {
    Trace trace = result.trace();
    if (trace == null) {
      return result;
    }
    List<String> harmless = new ArrayList<>();
    for (String node : Faults.withDiskLoss(trace).stream().limit(MOST_DISKS).toList()) {
      harmless.add(node);
      if (settings.interrupted().getAsBoolean() || !failsWithIntactDisks(plan, harmless)) {
        harmless.remove(node);
      }
    }
    return harmless.isEmpty()
        ? result
        : Outcome.of(result)
            .withTrace(Traces.noting(trace, Faults.HARMLESS_DISKS, String.join(" ", harmless)));
  }

  private boolean failsWithIntactDisks(Plan plan, List<String> nodes) {
    Consumer<Simulator> prepare = simulator -> simulator.keepDisksIntact(nodes);
    return Watchdog.call(
        () ->
            failingRun
                .failure()
                .isSameBugAs(PlannedRun.run(subject, plan, prepare).simulator().failure()));
  }

  /** The run up to the last step at which its check points, if the check says the same by then. */
  private Result cutShort(Result whole, Plan plan, Map<String, String> about) {
    Trace trace = whole.trace();
    long last = trace == null ? 0 : trace.outcome().inputs().steps().stream().reduce(0L, Math::max);
    if (trace == null
        || last == 0
        || last >= trace.steps()
        || settings.interrupted().getAsBoolean()) {
      return whole;
    }
    Result cut = Watchdog.call(() -> explain(plan, null, about, last));
    return cut.reason().equals(whole.reason()) ? cut : whole;
  }

  private PlannedRun.Outcome freshRun(long seed) {
    Launch launch = Launch.of(subject, PlanGenerator.varier(seed), simulator -> {});
    return PlannedRun.run(launch, PlanGenerator.fresh(launch.simulator.world, seed), null);
  }

  private void met(Failure failure, @Nullable Plan plan, long steps) {
    if (failingRun.failure().isSameBugAs(failure)
        || alsoMet.putIfAbsent(failure.signature(), failure) == null) {
      settings
          .found()
          .accept(new FailingRun(failingRun.run(), failingRun.seed(), plan, failure, steps));
    }
  }

  private Result mentioningOthers(Result result) {
    if (alsoMet.isEmpty()) {
      return result;
    }
    List<String> others = alsoMet.values().stream().map(Failure::summary).toList();

    String lines =
        others.stream()
            .map(other -> "also met while shrinking: " + other)
            .collect(Collectors.joining("\n"));
    return Outcome.of(result)
        .showing(new Section.Remark(lines))
        .with(new SearchFigures.AlsoMet(others));
  }

  public Result withoutTrace(Failure failure) {
    return Results.withoutTrace(failure, subject.name(), origin, figures);
  }

  private Result planAlone() {
    Result early = EarlyFinding.of(subject, failingRun, origin, settings.about()).orElseThrow();
    return Outcome.of(early)
        .showing(new Section.Remark("the steps are too many to keep; the trace has the run's plan"))
        .after(figures);
  }

  private Result upToHang(Plan plan) {
    Consumer<Simulator> prepare =
        Launch.recording(Recorder.Detail.FULL)
            .andThen(simulator -> simulator.hangAt(failingRun.steps()));
    Launch launch = PlannedRun.run(subject, plan, prepare).launch();
    Trace trace = Traces.of(header(launch, plan, Map.of()), launch.simulator, failingRun.failure());
    return Results.failure(failingRun.failure(), trace, origin, figures);
  }

  /**
   * Makes the run again, and records it.
   *
   * @param checkedAfter a step after which the broken check is run too; 0 for none
   */
  private Result explain(
      Plan plan, @Nullable List<RecordedStep> steps, Map<String, String> about, long checkedAfter) {
    settings.progress().accept("recording: the failing run is made once more, for its trace");
    Launch launch = Launch.of(subject, plan.varier(), Launch.recording(Recorder.Detail.FULL));
    if (checkedAfter > 0) {
      CheckRunner.alsoAfter(checkedAfter, failingRun.failure().property(), launch.simulator);
    }
    long faults;
    if (steps == null) {
      faults =
          PlannedRun.run(launch, plan, null).struck().size()
              + (long) plan.windows().size()
              + plan.pointFaults().size();
    } else {
      StepFollower follower = new StepFollower(launch.simulator, Timing.NATURAL);
      steps.forEach(follower::takeExactly);
      CheckRunner.run(launch.simulator);
      faults = steps.stream().map(RecordedStep::step).filter(Steps::isFault).count();
    }
    if (!failingRun.failure().isSameBugAs(launch.simulator.failure())) {
      return withoutTrace(
          DeterminismCheck.error(
              "'" + failingRun.failure().property() + "' broke twice, and not a third time"));
    }

    long shrunk = launch.simulator.steps();
    String size =
        shrunk == 0
            ? "at the start"
            : shrunk < failingRun.steps()
                ? "shrunk from "
                    + Text.count(failingRun.steps(), "step")
                    + " to "
                    + Text.count(shrunk)
                : Text.count(shrunk, "step");

    String planned = steps == null ? disturbances(plan, launch) : "";
    String drawn =
        plan.varied().entrySet().stream().map(entry -> ", " + entry).collect(Collectors.joining());
    return launch
        .failure(
            header(launch, plan, about),
            origin + ", " + size + planned + drawn,
            List.of(new SearchFigures.Shrunk(faults, failingRun.steps())))
        .after(figures);
  }

  /** The faults as the explanation lists them. A window of bad luck for messages is not one. */
  private static String disturbances(Plan plan, Launch launch) {
    long faults = Faults.count(requireNonNull(launch.simulator.recorder()).entries());
    List<String> parts =
        new ArrayList<>(faults == 0 ? List.of() : List.of(Text.count(faults, "fault")));
    plan.windows().stream()
        .map(
            window ->
                switch (window.kind()) {
                  case LOSS -> "lost messages";
                  case DUPLICATION -> "duplicated messages";
                  case DELAY -> "late messages";
                  case BUGGIFY -> "misbehaviour";
                })
        .distinct()
        .forEach(parts::add);
    return parts.isEmpty() ? "" : " with " + String.join(" and ", parts);
  }

  private Trace.Header header(Launch launch, Plan plan, Map<String, String> more) {
    SortedMap<String, String> about = new TreeMap<>(settings.about());
    about.putAll(more);
    return launch.header("simulate", plan.toJson(launch.simulator.world), about);
  }
}
