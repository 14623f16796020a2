package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.states.Enactment;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Scope;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One search of one state space: of a system with one value for each of its parameters. */
final class SpaceSearch {
  /**
   * Walks that are also taken on a real machine, to see that the system keeps the rules which the
   * search relies on.
   */
  private static final int TRIAL_WALKS = 12;

  private static final int TRIAL_LENGTH = 40;

  final Space space;
  private final Explorer.Settings settings;
  private final Allowance allowance;
  private final Crew crew;
  private final Candidates candidates;
  private final List<Properties.Liveness> liveness;
  private final boolean symmetric;

  SpaceSearch(
      Explorer.Settings settings,
      Launch launch,
      Allowance allowance,
      boolean watchesMessages,
      boolean symmetric) {
    this.settings = settings;
    this.allowance = allowance;
    this.symmetric = symmetric;
    this.liveness = launch.machine.properties.liveness;
    this.space =
        new Space(
            launch, watchesMessages || (!liveness.isEmpty() && !settings.safetyOnly()), symmetric);
    this.crew = new Crew(space, allowance, settings);
    this.candidates = new Candidates(space, settings.shrinks());
  }

  /**
   * @param walks how many walks there should have been afterwards, with those of earlier searches
   */
  void run(Totals totals, long walks) {
    List<Start> starts =
        crew.one(probe -> Optional.of(probe.starts()), "starting").orElse(List.of());
    List<Start> sound = starts.stream().filter(start -> start.failure() == null).toList();
    starts.stream()
        .filter(start -> start.failure() != null)
        .findFirst()
        .ifPresent(this::failedToStart);
    if (!candidates.areEnough() && !sound.isEmpty()) {
      crew.one(probe -> Optional.of(tryOnRealMachine(probe, sound)), "starting");
      if (settings.walks() > 0) {
        totals.walks.run(crew, sound, candidates, walks);
      } else {
        totals.extent.add(searchAll(sound));
      }
      totals.begun = true;
    }
    if (candidates.best() == null) {
      space.verifyUnchanged();
    }
    space.coverage.requireDeclarations();
  }

  /** The result, if a property broke. */
  Optional<Result> failure(Account account) {
    Candidates.Candidate found = candidates.best();
    if (found != null) {
      return Optional.of(
          Watchdog.call(() -> account.counterexample(found, candidates.impossible())));
    } else if (!candidates.isOneMissing()) {
      return Optional.empty();
    } else if (!allowance.isSpent()) {
      throw new Refusal(
          Determinism.error("a property broke, and did not when the same states were met again")
              .reason());
    }
    return Optional.of(
        account.inconclusive(
            "a property broke, but " + allowance.cut() + " before the way there was found again"));
  }

  /** Whether another search could follow this one. */
  boolean leavesResources() {
    if (!allowance.isSpent()) {
      // A search that is over quickly is never reviewed as it runs.
      allowance.review();
    }
    return !allowance.isSpent() || allowance.reachedDepth();
  }

  /**
   * Why the search ended early, if it did. Walks may use up their time.
   *
   * @param hasSuccessor whether other values of the parameters are still to be searched
   */
  Optional<String> cut(boolean hasSuccessor) {
    boolean blocksSuccessor = hasSuccessor && !leavesResources();
    return settings.walks() > 0 && allowance.ranOutOfTime() && !blocksSuccessor
        ? Optional.empty()
        : Optional.ofNullable(allowance.cut());
  }

  private void failedToStart(Start start) {
    Trail trail = new Trail(start, List.of(), requireNonNull(start.failure()));
    crew.one(probe -> Optional.of(candidates.offer(trail, probe, false)), "tracing a failure");
  }

  private boolean tryOnRealMachine(Probe probe, List<Start> starts) {
    int length = Math.min(TRIAL_LENGTH, settings.depth().orElse(TRIAL_LENGTH));
    for (int i = 0; i < TRIAL_WALKS; i++) {
      Walk walk = new Walk(starts, i).run(probe, length);
      probe.aside(() -> compareWithRealMachine(walk));
    }
    return true;
  }

  private boolean compareWithRealMachine(Walk walk) {
    Launch launch = Launch.of(space.launch.subject, Parameters.Varier.LEAST, machine -> {});
    new Enactment(space, launch, Enactment.Pace.HURRIED)
        .compare(
            walk.start,
            walk.moves.stream().filter(move -> move.failure() == null).toList(),
            walk.failure == null);
    return true;
  }

  private Extent searchAll(List<Start> starts) {
    Extent extent = new Extent();
    if (!settings.depthFirst()) {
      new BreadthFirst(crew, extent)
          .run(starts, settings.depth().orElse(Integer.MAX_VALUE), candidates);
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
    return extent;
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
      requireTested(graph, property, owed);
    }
    if (space.launch.machine.world.faults.stream()
        .anyMatch(fault -> fault.kind() == Fault.Kind.LOST_FOR_GOOD && Scope.limitOf(fault) > 0)) {
      space.coverage.require(
          "liveness holds while every node comes back, but Fault.lostForGood() is not searched;"
              + " use Fault.crash() in its place, or ask for safety only",
          false);
    }
    return true;
  }

  private void requireTested(Graph graph, int property, boolean owed) {
    String name = liveness.get(property).name();
    boolean caused = owed || !graph.causes.get(property).isEmpty();
    space.coverage.require(
        "the cause of '"
            + name
            + "' holds in no state, so nothing was owed; correct it, or let the system get there",
        caused);
    if (caused) {
      space.coverage.require(
          "'"
              + name
              + "' comes true in no state, and the bounds end every way to it; widen"
              + " bounds().within",
          !graph.effects.get(property).isEmpty());
    }
  }

  @Nullable String whyLivenessIsNotJudged() {
    if (settings.safetyOnly()) {
      return "only safety was asked for";
    } else if (settings.walks() > 0) {
      return "a walk is finite";
    } else if (space.scope.isTimed()) {
      return "time ends at the horizon";
    }
    return symmetric ? "symmetry hides which node is starved" : null;
  }
}
