package dev.orrery.internal.campaign;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.search.random.Tally;
import dev.orrery.internal.search.run.Launch;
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
  private final List<Figures> figures;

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
    this.figures =
        List.of(
            new Figures.SystemName(spec.subject().name()),
            new Figures.Seed(seed),
            new SearchFigures.Runs(tally.runs, tally.events),
            new Figures.Hash(Mix.hex(tally.hash)),
            new Figures.Seconds(seconds),
            new SearchFigures.Coverage(tally.faults, tally.reached),
            new SearchFigures.Campaign(
                tally.actions, tally.checked, held(), thinned(totals.novelty)));
  }

  private static List<SearchFigures.Novelty> thinned(List<SearchFigures.Novelty> all) {
    int stride = all.size() / NOVELTY_POINTS + 1;
    return IntStream.range(0, all.size())
        .filter(i -> (all.size() - 1 - i) % stride == 0)
        .mapToObj(all::get)
        .toList();
  }

  /** The first failure; or, after each cause has gone to the audience, the sum of them. */
  Outcome result(Worker worker, boolean shrinks) {
    if (causes.isEmpty()) {
      return withoutFailure();
    } else if (!spec.keepsGoing()) {
      return smallest(causes.get(0), worker, shrinks);
    }
    List<Outcome> results = new ArrayList<>();
    for (FailureGroup cause : causes) {
      Outcome result =
          smallest(cause, worker, shrinks)
              .with(new SearchFigures.Cause(cause.signature(), cause.runs()));
      results.add(result);
      listener.results().accept(result);
    }
    return withFailures(results);
  }

  private Outcome smallest(FailureGroup cause, Worker worker, boolean shrinks) {
    // Shrinking can stall in one run and not in another. Without it the shortest is the smallest.
    Result best =
        cause.shortest().stream()
            .limit(shrinks && !listener.interrupted().getAsBoolean() ? Long.MAX_VALUE : 1)
            .map(find -> worker.explain(find, shrinks, listener.observer(spec)))
            .min(Comparator.comparingLong(CampaignSummary::steps))
            .orElseThrow(
                () -> new BadInputException("no run of '" + cause.signature() + "' is kept"));
    return Outcome.of(best).after(figures);
  }

  private static long steps(Result result) {
    Trace trace = result.trace();
    return trace == null ? Long.MAX_VALUE : trace.steps();
  }

  private Outcome withFailures(List<Outcome> results) {
    List<SearchFigures.ListedCause> listed = new ArrayList<>();
    List<Section.Fact> facts = new ArrayList<>();
    for (int i = 0; i < causes.size(); i++) {
      FailureGroup cause = causes.get(i);
      listed.add(listed(cause, results.get(i)));
      facts.add(
          new Section.Fact(
              "FAILED",
              cause.signature()
                  + ", in "
                  + Text.count(cause.runs(), "run")
                  + " from run "
                  + Text.count(cause.firstRun())));
    }
    facts.addAll(tally.coverage(held()));
    long failures = causes.stream().mapToLong(FailureGroup::runs).sum();
    Result gravest =
        results.stream()
            .filter(result -> result.verdict() == Verdict.ERROR)
            .findFirst()
            .orElse(results.get(0));
    String reason =
        Text.count(failures, "run") + " failed, with " + Text.count(causes.size(), "cause");
    return Outcome.headed(gravest.verdict(), spec.subject().name(), totals())
        .because(gravest.property(), reason)
        .showing(new Section.Remark(reason), new Section.Facts(facts))
        .with(figures)
        .with(new SearchFigures.Causes(listed, failures));
  }

  private static SearchFigures.ListedCause listed(FailureGroup cause, Outcome shown) {
    return new SearchFigures.ListedCause(
        cause.signature(),
        cause.runs(),
        cause.firstRun(),
        Text.word(shown.verdict()),
        shown.hash(),
        shown.find(SearchFigures.Run.class).map(SearchFigures.Run::run).orElse(null),
        shown.find(Figures.Length.class).map(Figures.Length::steps).orElse(null),
        null);
  }

  private String totals() {
    return Text.count(tally.runs, "run")
        + ", "
        + Text.count(tally.events, "event")
        + ", seed "
        + seed;
  }

  private Outcome withoutFailure() {
    List<String> overdue = whole ? tally.overdue(declared) : List.of();
    String doubt = doubt();
    return Results.withoutFailure(spec.subject().name(), totals(), doubt)
        .because(overdue.isEmpty() ? null : overdue.get(0), doubt)
        .showing(new Section.Facts(tally.coverage(held())))
        .withTrace(onlyRun())
        .with(figures);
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
