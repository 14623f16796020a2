package dev.orrery.internal.search.random;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.search.run.Traces;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The result of a failure that has been seen, and not yet run again. Its trace has the plan and no
 * steps, which costs nothing to make and is enough for a replay. Its hash only tells it from other
 * failures.
 */
public final class EarlyFinding {

  private EarlyFinding() {}

  /**
   * The result, if the failure has a plan that can be run again.
   *
   * @param origin where in the search it was found
   * @param about the same, for the trace's header
   */
  public static Optional<Result> of(
      Subject subject, FailingRun failingRun, String origin, SortedMap<String, String> about) {
    Plan plan = failingRun.plan();
    Failure failure = failingRun.failure();
    if (plan == null || !failure.isViolation()) {
      return Optional.empty();
    }
    Declarations world = Launch.declarations(subject, plan.varier());
    List<String> nodes = world.nodes.stream().map(NodeState::name).toList();
    Trace trace =
        new Trace(
            new Trace.Header(
                subject.name(),
                world.parameters.settled(),
                "simulate",
                nodes,
                0,
                true,
                0,
                plan.toJson(world),
                Traces.withScheduler(about, world)),
            List.of(),
            new Trace.Outcome(
                failure.property(),
                failure.reason(),
                Mix.hex(Mix.of(plan.seed(), failure.signature())),
                null));
    return Optional.of(
        Results.withoutTrace(
                failure,
                subject.name(),
                origin + ", " + Text.count(failingRun.steps(), "step"),
                List.of(
                    new Figures.SystemName(subject.name()),
                    new SearchFigures.Signature(failure.signature()),
                    new Figures.Seed(requireNonNull(about.get("seed"))),
                    new SearchFigures.Run(failingRun.run()),
                    new Figures.Length(failingRun.steps())))
            .withTrace(trace));
  }
}
