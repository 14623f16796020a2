package dev.orrery.internal.search.random;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Json;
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
  /** The figure by which a later result is known to be of the same failure. */
  public static final String SIGNATURE = "signature";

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
                about),
            List.of(),
            new Trace.Outcome(
                failure.property(),
                failure.reason(),
                Mix.hex(Mix.of(plan.seed(), failure.signature())),
                null));
    ObjectNode figures =
        Json.object().put("system", subject.name()).put(SIGNATURE, failure.signature());
    figures
        .put("seed", about.get("seed"))
        .put("run", failingRun.run())
        .put("steps", failingRun.steps());
    String headline =
        Results.headline(
            Verdict.VIOLATED,
            failure.property(),
            origin + ", " + Text.count(failingRun.steps(), "step"));
    String text = Results.paragraphs(headline, Results.indent(failure.reason()));
    return Optional.of(
        new Result(Verdict.VIOLATED, failure.property(), failure.reason(), text, trace, figures));
  }
}
