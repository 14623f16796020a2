package dev.orrery.internal.search.explore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.TraceText;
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
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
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
  private final ObjectNode figures;

  /** What was varied and what became of symmetry, each under its word. */
  private final Map<String, String> remarks;

  ExplorationFormatter(
      Explorer.ExploreOptions settings,
      StateSpace space,
      String totals,
      ObjectNode figures,
      Map<String, String> remarks) {
    this.settings = settings;
    this.subject = space.launch.subject;
    this.space = space;
    this.world = space.launch.simulator.world;
    this.totals = totals;
    this.figures = figures;
    this.remarks = remarks;
    remarks.forEach(figures::put);
  }

  Result inconclusive(String reason) {
    return Results.plain(Verdict.INCONCLUSIVE, subject.name(), reason, figures);
  }

  private List<String> remarkLines() {
    return remarks.entrySet().stream()
        .map(remark -> String.format(Locale.ROOT, "%-10s%s", remark.getKey(), remark.getValue()))
        .toList();
  }

  /**
   * Takes the path on a real machine, which writes the trace, and makes sure that the trace
   * replays.
   */
  Result counterexample(CounterexampleCandidates.Candidate found, long impossible) {
    Result result = traced(found, impossible);
    String text =
        Results.paragraphs(result.text(), Results.indent(String.join("\n", remarkLines())));
    return new Result(
        result.verdict(), result.property(), result.reason(), text, result.trace(), figures);
  }

  private Result traced(CounterexampleCandidates.Candidate found, long impossible) {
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
    Result result =
        Results.failure(failure, trace, totals.isEmpty() ? size : totals + "; " + size, figures);
    if (constraints == null) {
      return result;
    }
    figures.set("timing", Json.of(constraints.required()));
    String timing = constraints.describe();
    if (found.isPossible()) {
      String text = Results.paragraphs(result.text(), Results.indent(timing));
      return new Result(
          Verdict.VIOLATED,
          result.property(),
          result.reason() + "; " + timing,
          text,
          trace,
          figures);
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
    String text =
        Results.paragraphs(
            Results.headline(Verdict.INCONCLUSIVE, failure.property(), totals),
            TraceText.counterexample(trace),
            Results.indent(reason));
    return new Result(Verdict.INCONCLUSIVE, result.property(), reason, text, trace, figures);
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
        new Trace.Header(
            plain.system(),
            plain.parameters(),
            plain.driver(),
            plain.nodes(),
            plain.scripted(),
            timed,
            allowed,
            null,
            about);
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
    figures.set("reached", Json.of(coverage.reached()));
    figures.set("neverTaken", Json.of(coverage.neverTaken()));
    List<String> unreached = keysOfFalse(coverage.reached());
    boolean longEnough =
        settings.walks() == 0 || figures.path("runs").asLong() >= world.reachWithin;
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
    Verdict verdict = whyInconclusive.isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
    String text =
        Results.paragraphs(
            Results.headline(verdict, subject.name(), totals),
            Results.indent(whyInconclusive),
            Results.indent(stopReason != null && settings.walks() == 0 ? HOW_TO_BOUND : ""),
            Results.indent(coverage(stopReason == null ? unjudged : stopReason)));
    return new Result(
        verdict, missesGoal ? unreached.get(0) : null, whyInconclusive, text, null, figures);
  }

  private String tooManyCombinations() {
    return "nothing broke with "
        + remarks.get("varied")
        + ", but the parameters from world.vary have more than "
        + ParameterCombinations.MOST
        + " combinations of values. Set some with --set, or declare"
        + " bounds().leastVariedValues()";
  }

  private String whyInconclusive(@Nullable String unjudged, boolean longEnough) {
    SortedMap<String, String> gaveUp = space.coverage.gaveUp();
    List<String> idle = keysOfFalse(space.coverage.checks());
    if (figures.path("events").asLong() == 0 || !space.coverage.hasWorked()) {
      return "nothing can happen: no node sends a message, sets a timer or takes an action within"
          + " the bounds";
    } else if (figures.path("states").asLong() == 1) {
      return "there is only one state: no step changes a node. State must be in the fields of"
          + " nodes, and not marked @Untracked";
    } else if (!gaveUp.isEmpty()) {
      return "the check '" + gaveUp.firstKey() + "' gave up: " + gaveUp.get(gaveUp.firstKey());
    } else if (!idle.isEmpty()) {
      return "the check '" + idle.get(0) + "' had nothing to check in any state";
    } else if (longEnough && !space.coverage.unmet().isEmpty()) {
      return String.join("\n", space.coverage.unmet());
    }
    boolean expected = !world.properties.liveness.isEmpty() && !settings.safetyOnly();
    return expected && unjudged != null
        ? "nothing unsafe happens, but liveness cannot be judged, since "
            + unjudged
            + "; ask for safety only, with --safety-only or safetyOnly"
        : "";
  }

  private String coverage(@Nullable String unjudged) {
    List<String> lines = new ArrayList<>(List.of("faults    " + faults()));
    lines.addAll(remarkLines());
    if (space.config.isTimed()) {
      lines.add(
          "time      "
              + Text.duration(world.bounds.horizon)
              + " in ticks of "
              + Text.duration(world.bounds.tick));
    }
    world.properties.always.forEach(property -> lines.add("held      " + property.name()));
    world.properties.liveness.forEach(
        p ->
            lines.add(
                unjudged == null
                    ? "held      " + p.name()
                    : "UNJUDGED  " + p.name() + ", since " + unjudged));
    space.coverage.checks().keySet().forEach(name -> lines.add("checked   " + name));
    space
        .coverage
        .reached()
        .forEach((name, reached) -> lines.add((reached ? "reached   " : "NEVER     ") + name));
    if (!space.coverage.neverTaken().isEmpty()) {
      lines.add("unused    " + String.join(", ", space.coverage.neverTaken()));
    }
    if (figures.has("collisionChance")) {
      lines.add(
          String.format(
              Locale.ROOT,
              "chance    %.1e that two states had one fingerprint",
              figures.path("collisionChance").asDouble()));
    }
    return String.join("\n", lines);
  }

  private String faults() {
    List<String> faults = new ArrayList<>();
    for (Fault.Terms fault : world.faults) {
      String kind = Text.word(fault.kind());
      int limit = SearchConfig.limitOf(fault);
      faults.add(
          fault.kind() == Fault.Kind.LOST_FOR_GOOD ? kind + " NOT SEARCHED" : limited(kind, limit));
    }
    if (world.wires().stream().anyMatch(wire -> wire.link().loss() > 0)) {
      faults.add(limited("loss", world.bounds.losses.orElse(Integer.MAX_VALUE)));
    }
    world.wires().stream()
        .filter(wire -> wire.link().duplication() > 0)
        .map(
            wire ->
                limited(
                    "duplicate",
                    world.bounds.duplicates.orElse(wire.link().isFifo() ? 1 : Integer.MAX_VALUE)))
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
