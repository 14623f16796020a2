package dev.orrery.internal.campaign;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.search.random.Tally;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a finished campaign into its result. */
final class CampaignSummary {
  private static final int NOVELTY_POINTS = 50;

  private final CampaignSpec spec;
  private final Declarations declared;
  private final List<FailureGroup> causes;
  private final Tally tally;
  private final boolean whole;
  private final Campaign.Listener listener;
  private final String seed;
  private final ObjectNode figures = Json.object();

  /** Sums up a ledger, which is {@code whole} unless it is only one shard's. */
  CampaignSummary(
      CampaignSpec spec,
      CampaignTotals totals,
      boolean whole,
      double seconds,
      Campaign.Listener listener) {
    this.spec = spec;
    this.declared = Launch.declarations(spec.subject());
    this.causes = totals.causes();
    this.tally = totals.tally;
    this.whole = whole;
    this.listener = listener;
    this.seed = Seeds.format(spec.seed());
    figures.put("system", spec.subject().name());
    figures.put("seed", seed).put("runs", tally.runs).put("events", tally.events);
    figures.put("hash", Mix.hex(tally.hash)).put("seconds", seconds);
    figures.set("faults", Json.of(tally.faults));
    figures.set("reached", Json.of(tally.reached));
    figures.set("actions", Json.of(tally.actions));
    figures.set("checked", Json.of(tally.checked));
    figures.set("held", Json.of(held()));
    List<CampaignTotals.Novelty> all = totals.novelty;
    int stride = all.size() / NOVELTY_POINTS + 1;
    figures.set(
        "novelty",
        Json.of(
            IntStream.range(0, all.size())
                .filter(i -> (all.size() - 1 - i) % stride == 0)
                .mapToObj(all::get)
                .toList()));
  }

  /** The first failure; or, after each cause has gone to the audience, the sum of them. */
  Result result(Worker worker, boolean shrinks) {
    if (causes.isEmpty()) {
      return withoutFailure();
    } else if (!spec.keepsGoing()) {
      return smallest(causes.get(0), worker, shrinks);
    }
    List<Result> results = new ArrayList<>();
    for (FailureGroup cause : causes) {
      Result result = smallest(cause, worker, shrinks);
      result.figures().put("cause", cause.signature()).put("failures", cause.runs());
      results.add(result);
      listener.results().accept(result);
    }
    return withFailures(results);
  }

  private Result smallest(FailureGroup cause, Worker worker, boolean shrinks) {
    // Shrinking can stall in one run and not in another. Without it the shortest is the smallest.
    Result best =
        cause.shortest().stream()
            .limit(shrinks && !listener.interrupted().getAsBoolean() ? Long.MAX_VALUE : 1)
            .map(find -> worker.explain(find, shrinks, listener.observer(spec)))
            .min(Comparator.comparingLong(CampaignSummary::steps))
            .orElseThrow(
                () -> new BadInputException("no run of '" + cause.signature() + "' is kept"));
    ObjectNode all = figures.deepCopy().setAll(best.figures());
    return new Result(
        best.verdict(), best.property(), best.reason(), best.text(), best.trace(), all);
  }

  private static long steps(Result result) {
    Trace trace = result.trace();
    return trace == null ? Long.MAX_VALUE : trace.steps();
  }

  private Result withFailures(List<Result> results) {
    ArrayNode listed = figures.putArray("causes");
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < causes.size(); i++) {
      FailureGroup cause = causes.get(i);
      ObjectNode one = listed.addObject().put("cause", cause.signature());
      one.put("failures", cause.runs()).put("firstRun", cause.firstRun());
      one.setAll(results.get(i).toJson().retain("verdict", "run", "steps", "hash"));
      lines.add(
          "FAILED    "
              + cause.signature()
              + ", in "
              + Text.count(cause.runs(), "run")
              + " from run "
              + Text.count(cause.firstRun()));
    }
    long failures = causes.stream().mapToLong(FailureGroup::runs).sum();
    figures.put("failures", failures);
    Result gravest =
        results.stream()
            .filter(result -> result.verdict() == Verdict.ERROR)
            .findFirst()
            .orElse(results.get(0));
    String reason =
        Text.count(failures, "run") + " failed, with " + Text.count(causes.size(), "cause");
    String text =
        Results.paragraphs(
            Results.headline(gravest.verdict(), spec.subject().name(), totals()),
            Results.indent(reason),
            Results.indent(String.join("\n", lines) + "\n" + tally.coverage(held())));
    return new Result(gravest.verdict(), gravest.property(), reason, text, null, figures);
  }

  private String totals() {
    return Text.count(tally.runs, "run")
        + ", "
        + Text.count(tally.events, "event")
        + ", seed "
        + seed;
  }

  private Result withoutFailure() {
    List<String> overdue = whole ? tally.overdue(declared) : List.of();
    String doubt = doubt();
    Verdict verdict = doubt.isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
    String text =
        Results.paragraphs(
            Results.headline(verdict, spec.subject().name(), totals()),
            Results.indent(doubt),
            Results.indent(tally.coverage(held())));
    return new Result(
        verdict, overdue.isEmpty() ? null : overdue.get(0), doubt, text, onlyRun(), figures);
  }

  /** Why a campaign that found nothing has still not passed, or nothing if it has. */
  private String doubt() {
    if (listener.interrupted().getAsBoolean()) {
      return "interrupted after " + Text.count(tally.runs, "run") + ", none of which failed";
    }
    return whole ? tally.doubt(declared) : tally.doubt();
  }

  private List<String> held() {
    List<String> names = new ArrayList<>(Tally.invariants(declared.properties));
    causes.forEach(
        cause -> cause.shortest().forEach(find -> names.remove(find.failure().property())));
    return names;
  }

  /** A campaign of a single run is a request to see that run. */
  private @Nullable Trace onlyRun() {
    if (spec.runs() != 1 || spec.keepsGoing() || tally.runs != 1) {
      return null;
    }
    return SingleRun.trace(spec, 1);
  }
}
