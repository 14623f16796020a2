package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.states.Enactment;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One exhaustive search, or series of walks, from the system's definition to the result. */
public final class Explorer {
  /**
   * What the user asked for.
   *
   * @param nanos the real time allowed
   * @param walks how many random walks, or zero for an exhaustive search
   */
  public record Settings(
      Subject subject,
      int workers,
      OptionalInt depth,
      long nanos,
      boolean depthFirst,
      boolean symmetric,
      boolean safetyOnly,
      boolean shrinks,
      long walks,
      long seed,
      BooleanSupplier interrupted,
      Consumer<String> progress) {}

  private static final int USUAL_WALK = 150;

  /**
   * Walks that are also taken on a real machine, to see that the system keeps the rules which the
   * search relies on.
   */
  private static final int TRIAL_WALKS = 12;

  private static final int TRIAL_LENGTH = 40;

  private final Settings settings;
  private final Space space;
  private final Allowance allowance;
  private final Crew crew;
  private final Candidates candidates;
  private final List<Properties.Liveness> liveness;
  private final ObjectNode figures = Json.object();
  private String totals = "";

  private Explorer(Settings settings, Launch launch, Allowance allowance, boolean watchesMessages) {
    this.settings = settings;
    this.allowance = allowance;
    this.liveness = launch.machine.properties.liveness;
    this.space =
        new Space(
            launch,
            watchesMessages || (!liveness.isEmpty() && !settings.safetyOnly),
            settings.symmetric);
    this.crew = new Crew(space, allowance, settings);
    this.candidates = new Candidates(space, settings.shrinks);
  }

  public static Result run(Settings settings) {
    Allowance allowance = new Allowance(settings);
    try {
      Launch launch =
          Watchdog.call(
              () ->
                  Launch.of(
                      settings.subject,
                      Parameters.Varier.LEAST,
                      Launch.recording(Recorder.Detail.FULL)));
      launch.machine.close();
      if (launch.machine.hasFailed()) {
        return launch.failure(launch.header("explore"), "in the script", Json.object());
      }
      try {
        return new Explorer(settings, launch, allowance, false).search();
      } catch (Space.MessagesMatter e) {
        return new Explorer(settings, launch, new Allowance(settings), true).search();
      }
    } catch (Watchdog.Hang hang) {
      return Results.withoutTrace(hang.failure, settings.subject.name(), "", Json.object());
    }
  }

  private Result search() {
    List<Start> starts =
        crew.one(probe -> Optional.of(probe.starts()), "starting").orElse(List.of());
    List<Start> sound = starts.stream().filter(start -> start.failure() == null).toList();
    starts.stream()
        .filter(start -> start.failure() != null)
        .findFirst()
        .ifPresent(this::failedToStart);
    if (!candidates.areEnough() && !sound.isEmpty()) {
      crew.one(probe -> Optional.of(tryOnRealMachine(probe, sound)), "starting");
      if (settings.walks > 0) {
        walk(sound);
      } else {
        searchAll(sound);
      }
    }
    figures.put("seconds", allowance.seconds());
    Account account = new Account(settings, space, totals, figures);
    Candidates.Candidate found = candidates.best();
    if (found != null) {
      return Watchdog.call(() -> account.counterexample(found, candidates.impossible()));
    } else if (candidates.isOneMissing()) {
      return untraced();
    }
    return account.withoutFailure(
        settings.walks > 0 && allowance.ranOutOfTime() ? null : allowance.cut(),
        whyLivenessIsNotJudged());
  }

  private Result untraced() {
    if (!allowance.isSpent()) {
      throw new Refusal(
          Determinism.error("a property broke, and did not when the same states were met again")
              .reason());
    }
    String reason =
        "a property broke, but " + allowance.cut() + " before the way there was found again";
    return Results.plain(Verdict.INCONCLUSIVE, settings.subject.name(), reason, figures);
  }

  private void failedToStart(Start start) {
    Trail trail = new Trail(start, List.of(), requireNonNull(start.failure()));
    crew.one(probe -> Optional.of(candidates.offer(trail, probe, false)), "tracing a failure");
  }

  private boolean tryOnRealMachine(Probe probe, List<Start> starts) {
    for (int i = 0; i < TRIAL_WALKS; i++) {
      probe.watch();
      Walk walk =
          new Walk(starts, i)
              .run(probe, Math.min(TRIAL_LENGTH, settings.depth.orElse(TRIAL_LENGTH)));
      Launch launch = Launch.of(settings.subject, Parameters.Varier.LEAST, machine -> {});
      new Enactment(space, launch, Enactment.Pace.HURRIED)
          .compare(walk.start, walk.moves.stream().filter(move -> move.failure() == null).toList());
    }
    return true;
  }

  private void walk(List<Start> starts) {
    Walks walks = new Walks(crew, settings, settings.depth.orElse(USUAL_WALK));
    walks.run(starts, candidates);
    walks.addTo(figures);
    totals = walks.toString();
  }

  private void searchAll(List<Start> starts) {
    Extent extent = new Extent();
    // Depth first, a state can be met deep down before it is met within the depth, and would then
    // be passed over.
    if (!settings.depthFirst || settings.depth.isPresent()) {
      new BreadthFirst(crew, extent)
          .run(starts, settings.depth.orElse(Integer.MAX_VALUE), candidates);
    } else if (new DepthFirst(crew, extent).run(starts)) {
      extent = traceDepthFirst(starts);
    }
    if (candidates.best() == null
        && !candidates.isOneMissing()
        && !allowance.isSpent()
        && !liveness.isEmpty()
        && whyLivenessIsNotJudged() == null) {
      crew.one(
          probe ->
              Graph.of(probe, starts, liveness.size(), allowance)
                  .map(graph -> findLassos(probe, graph)),
          "looking for loops");
    }
    totals = extent.toString();
    figures
        .put("states", extent.states())
        .put("events", extent.transitions())
        .put("depth", extent.depth());
    figures.put("collisionChance", extent.collisionChance()).put("hash", Mix.hex(extent.hash()));
  }

  private Extent traceDepthFirst(List<Start> starts) {
    Extent extent = new Extent();
    candidates.expect();
    crew.one(
            probe -> Optional.of(new Pathfinder(probe, allowance, candidates).anywhere(starts)),
            "tracing a failure")
        .ifPresent(extent::take);
    return extent;
  }

  private boolean findLassos(Probe probe, Graph graph) {
    for (int property = 0; property < liveness.size() && !candidates.areEnough(); property++) {
      Failure failure = Failure.violation(liveness.get(property).name(), "");
      boolean owed = space.launch.machine.properties.isOwed(liveness.get(property));
      new Lasso(graph, property)
          .find(probe, owed, failure, trail -> candidates.offer(trail, probe, false));
    }
    return true;
  }

  private @Nullable String whyLivenessIsNotJudged() {
    if (settings.safetyOnly) {
      return "only safety was asked for";
    } else if (settings.walks > 0) {
      return "a walk is finite";
    } else if (space.scope.isTimed()) {
      return "time ends at the horizon";
    }
    return settings.symmetric ? "symmetry hides which node is starved" : null;
  }
}
