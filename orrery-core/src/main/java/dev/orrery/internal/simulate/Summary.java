package dev.orrery.internal.simulate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a finished campaign into its result. */
final class Summary {
  private static final int NOVELTY_POINTS = 50;

  private final Campaign campaign;
  private final Campaign.Settings settings;
  private final Tally tally;
  private final String seed;
  private final ObjectNode figures = Json.object();

  Summary(Campaign campaign, double seconds) {
    this.campaign = campaign;
    this.settings = campaign.settings;
    this.tally = campaign.tally;
    this.seed = Seeds.format(settings.seed());
    figures.put("seed", seed).put("runs", tally.runs).put("events", tally.events);
    figures.put("hash", Mix.hex(tally.hash)).put("seconds", seconds);
    figures.set("faults", Json.of(tally.faults));
    figures.set("reached", Json.of(tally.reached));
    figures.set("actions", Json.of(tally.actions));
    figures.set("checked", Json.of(tally.checked));
    List<Campaign.Novelty> all = campaign.novelty;
    int stride = all.size() / NOVELTY_POINTS + 1;
    figures.set(
        "novelty",
        Json.of(
            IntStream.range(0, all.size())
                .filter(i -> (all.size() - 1 - i) % stride == 0)
                .mapToObj(all::get)
                .toList()));
  }

  Result result() {
    Find find = campaign.find;
    return find == null ? withoutFailure() : new Explainer(settings, find, figures).result();
  }

  private Result withoutFailure() {
    List<String> unreached = tally.unreached();
    boolean overdue =
        !unreached.isEmpty()
            && settings.shards() == 1
            && tally.runs >= campaign.declared.reachWithin;
    String doubt = doubt(overdue ? unreached : List.of());
    Verdict verdict = doubt.isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
    String totals =
        Text.count(tally.runs, "run") + ", " + Text.count(tally.events, "event") + ", seed " + seed;
    String text =
        Results.paragraphs(
            Results.headline(verdict, settings.subject().name(), totals),
            Results.indent(doubt),
            Results.indent(tally.coverage(campaign.declared.properties)));
    return new Result(verdict, overdue ? unreached.get(0) : null, doubt, text, onlyRun(), figures);
  }

  /** Why a campaign that found nothing has still not passed, or nothing if it has. */
  private String doubt(List<String> overdue) {
    if (settings.interrupted().getAsBoolean()) {
      return "interrupted after " + Text.count(tally.runs, "run") + ", none of which failed";
    } else if (!tally.doubt().isEmpty()) {
      return tally.doubt();
    }
    return overdue.isEmpty()
        ? ""
        : "never reached in " + Text.count(tally.runs, "run") + ": " + String.join("; ", overdue);
  }

  /** A campaign of a single run is a request to see that run. */
  private @Nullable Trace onlyRun() {
    if (settings.runs() != 1 || tally.runs != 1) {
      return null;
    }
    long runSeed = Mix.of(settings.seed(), 1);
    Launch launch =
        Launch.of(
            settings.subject(), Planner.varier(runSeed), Launch.recording(Recorder.Detail.FULL));
    Plan plan = Planner.fresh(launch.machine.world, runSeed);
    Watchdog.call(() -> PlannedRun.run(launch, plan, null));
    return Results.trace(
        launch.header("simulate", plan.toJson(), Explainer.about(settings.seed(), 1)),
        launch.machine,
        null);
  }
}
