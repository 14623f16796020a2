package dev.orrery.internal.search.explore;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.result.ExplorationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.TraceHeaders;
import dev.orrery.internal.search.explore.states.CounterexamplePath;
import dev.orrery.internal.search.explore.states.ExplorationCoverage;
import dev.orrery.internal.search.explore.states.PathReplayer;
import dev.orrery.internal.search.explore.states.SearchConfig;
import dev.orrery.internal.search.explore.states.StateSpace;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.replay.StrictReplay;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Traces;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the result of a search: its verdict, text, figures and trace. */
final class ExplorationFormatter {
  private static final String HOW_TO_BOUND =
      "A counter, a retry or an action with no limit makes states without end. Bound them with"
          + " atMost or bounds().within, or take random walks.";

  private final Explorer.ExploreOptions settings;
  private final Subject subject;
  private final StateSpace space;
  private final Declarations world;
  private final String totals;
  private final List<Figures> figures;

  private final ExplorationFigures.Setting setting;

  ExplorationFormatter(
      Explorer.ExploreOptions settings,
      StateSpace space,
      String totals,
      List<Figures> figures,
      ExplorationFigures.Setting setting) {
    this.settings = settings;
    this.subject = space.launch.subject;
    this.space = space;
    this.world = space.launch.simulator.world;
    this.totals = totals;
    this.figures = figures;
    this.setting = setting;
  }

  Result inconclusive(String reason) {
    return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason).with(figures);
  }

  private List<Section.Fact> settingFacts() {
    return Stream.of(
            Stream.ofNullable(setting.varied()).map(values -> new Section.Fact("varied", values)),
            Stream.ofNullable(setting.symmetry()).map(how -> new Section.Fact("symmetry", how)),
            Stream.ofNullable(setting.reduction()).map(how -> new Section.Fact("reduced", how)))
        .flatMap(facts -> facts)
        .toList();
  }

  /**
   * Takes the path on a real machine, which writes the trace, and makes sure that the trace
   * replays.
   */
  Result counterexample(CounterexampleCandidates.Candidate found, long impossible) {
    return traced(found, impossible).showing(new Section.Facts(settingFacts()));
  }

  private Outcome traced(CounterexampleCandidates.Candidate found, long impossible) {
    TimingConstraints constraints = found.constraints();
    CounterexamplePath path = found.path();
    Launch launch =
        Launch.of(subject, Parameters.Varier.LEAST, Launch.recording(Recorder.Detail.FULL));
    new PathReplayer(
            space,
            launch,
            constraints == null ? PathReplayer.StepTiming.EARLIEST : constraints.timing())
        .take(path);
    Failure failure = launch.simulator.failure();
    if (failure == null || !failure.isViolation()) {
      throw new RefusedException(
          failure != null
              ? failure.reason()
              : DeterminismCheck.error(
                      "'"
                          + path.failure().property()
                          + "' broke in the search, and not in a run of the same steps")
                  .reason());
    }
    Trace trace = replayable(launch, found, failure);
    boolean shrunk = path.transitions().size() < found.originalLength();
    String size =
        (shrunk ? "shrunk from " + Text.count(found.originalLength()) + " to " : "")
            + Text.count(trace.steps(), "step");
    Outcome result =
        Results.failure(failure, trace, totals.isEmpty() ? size : totals + "; " + size, figures);
    if (constraints == null) {
      return result;
    }
    result = result.with(new ExplorationFigures.Timed(constraints.required()));
    String timing = constraints.describe();
    if (found.isPossible()) {
      return result
          .because(result.property(), result.reason() + "; " + timing)
          .showing(new Section.Remark(timing));
    }
    String reason =
        "'"
            + failure.property()
            + "' breaks only in an order that the timers' real durations rule out; "
            + timing
            + ". The search looked at "
            + Text.count(impossible, "such order")
            + " and found none that is possible, though there may"
            + " be one. Give the timers a rule that excludes these, or give the search a clock";
    return Outcome.headed(Verdict.INCONCLUSIVE, failure.property(), totals)
        .because(result.property(), reason)
        .showing(new Section.Remark(reason), new Section.Counterexample())
        .withTrace(trace)
        .with(result.body().figures());
  }

  /** The trace, with real times unless a timer had to be late or a script had let a message age. */
  private Trace replayable(
      Launch launch, CounterexampleCandidates.Candidate found, Failure failure) {
    TimingConstraints constraints = found.constraints();
    Trace timed = trace(launch, constraints, failure, true);
    boolean replays =
        found.isPossible() && new StrictReplay(subject, timed).run().verdict() == Verdict.VIOLATED;
    return replays ? timed : trace(launch, constraints, failure, false);
  }

  private Trace trace(
      Launch launch, @Nullable TimingConstraints constraints, Failure failure, boolean timed) {
    Trace.Header plain = launch.header("explore");
    SortedMap<String, String> about = new TreeMap<>(plain.about());
    if (constraints != null) {
      constraints.required().addTo(about);
    }
    long allowed =
        !timed ? 0 : constraints != null ? constraints.delay() : space.config.longestStall();
    Trace.Header header =
        TraceHeaders.withTiming(TraceHeaders.withAbout(plain, about), timed, allowed);
    return Traces.of(header, launch.simulator, failure);
  }

  /**
   * @param stopReason why the search ended early, if it did
   * @param unjudged why liveness was left out, if it was
   * @param tooManyCombinations whether values of varied parameters were left out
   */
  Result withoutFailure(
      @Nullable String stopReason, @Nullable String unjudged, boolean tooManyCombinations) {
    ExplorationCoverage coverage = space.coverage;

    List<String> unreached = keysOfFalse(coverage.reached());
    boolean longEnough =
        settings.walks() == 0
            || walks().map(ExplorationFigures.Walks::runs).orElse(0L) >= world.reachWithin();
    boolean missesGoal = stopReason == null && !unreached.isEmpty() && longEnough;
    String whyInconclusive =
        stopReason != null
            ? "the search stopped after "
                + totals
                + ", because "
                + stopReason
                + "; nothing broke up to there"
            : missesGoal
                ? "never reached: " + String.join("; ", unreached)
                : tooManyCombinations
                    ? tooManyCombinations()
                    : whyInconclusive(unjudged, longEnough);
    return Results.withoutFailure(subject.name(), totals, whyInconclusive)
        .because(missesGoal ? unreached.get(0) : null, whyInconclusive)
        .showing(
            new Section.Remark(stopReason != null && settings.walks() == 0 ? HOW_TO_BOUND : ""),
            new Section.Facts(coverage(stopReason == null ? unjudged : stopReason)))
        .with(figures)
        .with(
            new ExplorationFigures.Reached(
                new TreeMap<>(coverage.reached()), List.copyOf(coverage.neverTaken())));
  }

  private Optional<ExplorationFigures.States> states() {
    return Figures.find(figures, ExplorationFigures.States.class);
  }

  private Optional<ExplorationFigures.Walks> walks() {
    return Figures.find(figures, ExplorationFigures.Walks.class);
  }

  private long events() {
    return states()
        .map(ExplorationFigures.States::events)
        .or(() -> walks().map(ExplorationFigures.Walks::events))
        .orElse(0L);
  }

  private String tooManyCombinations() {
    return "nothing broke with "
        + setting.varied()
        + ", but the parameters from world.vary have more than "
        + ParameterCombinations.MOST
        + " combinations of values. Set some with --set, or declare"
        + " bounds().leastVariedValues()";
  }

  private String whyInconclusive(@Nullable String unjudged, boolean longEnough) {
    SortedMap<String, String> gaveUp = space.coverage.gaveUp();
    List<String> idle = keysOfFalse(space.coverage.checks());
    if (events() == 0 || !space.coverage.hasWorked()) {
      return "nothing can happen: no node sends a message, sets a timer or takes an action within"
          + " the bounds";
    } else if (states().filter(found -> found.states() == 1).isPresent()) {
      return "there is only one state: no step changes a node. State must be in the fields of"
          + " nodes, and not marked @Untracked";
    } else if (!gaveUp.isEmpty()) {
      return "the check '" + gaveUp.firstKey() + "' gave up: " + gaveUp.get(gaveUp.firstKey());
    } else if (!idle.isEmpty()) {
      return "the check '" + idle.get(0) + "' had nothing to check in any state";
    } else if (longEnough && !space.coverage.unmet().isEmpty()) {
      return String.join("\n", space.coverage.unmet());
    } else if (settings.walks() == 0 && !space.coverage.cutOff().isEmpty()) {
      return "bounds().within cuts off every use of "
          + String.join(", ", space.coverage.cutOff())
          + ", so what follows was never searched; widen the bound";
    }
    boolean expected = !world.properties.livenessProperties().isEmpty() && !settings.safetyOnly();
    return expected && unjudged != null
        ? "nothing unsafe happens, but liveness cannot be judged, since "
            + unjudged
            + "; ask for safety only, with --safety-only or safetyOnly"
        : "";
  }

  private List<Section.Fact> coverage(@Nullable String unjudged) {
    List<Section.Fact> facts = new ArrayList<>(List.of(new Section.Fact("faults", faults())));
    facts.addAll(settingFacts());
    if (space.config.isTimed()) {
      facts.add(
          new Section.Fact(
              "time",
              Text.duration(world.bounds.horizon())
                  + " in ticks of "
                  + Text.duration(world.bounds.tick())));
    }
    world
        .properties
        .alwaysProperties()
        .forEach(property -> facts.add(new Section.Fact("held", property.name())));
    world
        .properties
        .livenessProperties()
        .forEach(
            p ->
                facts.add(
                    unjudged == null
                        ? new Section.Fact("held", p.name())
                        : new Section.Fact("UNJUDGED", p.name() + ", since " + unjudged)));
    space.coverage.checks().keySet().forEach(name -> facts.add(new Section.Fact("checked", name)));
    space
        .coverage
        .reached()
        .forEach(
            (name, reached) -> facts.add(new Section.Fact(reached ? "reached" : "NEVER", name)));
    space.coverage.noticed().forEach(what -> facts.add(new Section.Fact("noticed", what)));
    Figures.find(figures, ExplorationFigures.CutOff.class)
        .map(ExplorationFigures.CutOff::cutOff)
        .map(count -> Text.count(count, "state") + " outside bounds().within, not searched beyond")
        .ifPresent(text -> facts.add(new Section.Fact("cut off", text)));
    if (!space.coverage.neverTaken().isEmpty()) {
      facts.add(new Section.Fact("unused", String.join(", ", space.coverage.neverTaken())));
    }
    states()
        .map(
            found ->
                String.format(
                    Locale.ROOT,
                    "%.1e that two states had one fingerprint",
                    found.collisionChance()))
        .ifPresent(chance -> facts.add(new Section.Fact("chance", chance)));
    return facts;
  }

  private String faults() {
    List<String> faults = new ArrayList<>();
    for (FaultRule fault : world.faults) {
      String kind = fault.kind().label();
      int limit = SearchConfig.limitOf(fault);
      faults.add(
          fault.kind() == StandardFault.LOST_FOR_GOOD
              ? kind + " NOT SEARCHED"
              : limited(kind, limit));
    }
    if (world.links.all().stream().anyMatch(wire -> wire.link().loss() > 0)) {
      faults.add(limited("loss", world.bounds.mostLosses().orElse(Integer.MAX_VALUE)));
    }
    world.links.all().stream()
        .filter(wire -> wire.link().duplication() > 0)
        .map(
            wire ->
                limited(
                    "duplicate",
                    world
                        .bounds
                        .mostDuplicates()
                        .orElse(wire.link().isFifo() ? 1 : Integer.MAX_VALUE)))
        .distinct()
        .forEach(faults::add);
    return faults.isEmpty() ? "none" : String.join(", ", faults);
  }

  private static String limited(String what, int limit) {
    return limit == Integer.MAX_VALUE ? "any " + what : "up to " + limit + " " + what;
  }

  private static List<String> keysOfFalse(Map<String, Boolean> flags) {
    return flags.entrySet().stream()
        .filter(flag -> !flag.getValue())
        .map(Map.Entry::getKey)
        .toList();
  }
}
