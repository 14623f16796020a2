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
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
    List<String> unreached = zeros(tally.reached);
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
            Results.indent(coverage()));
    return new Result(verdict, overdue ? unreached.get(0) : null, doubt, text, onlyRun(), figures);
  }

  /** Why a campaign that found nothing has still not passed, or nothing if it has. */
  private String doubt(List<String> overdue) {
    if (settings.interrupted().getAsBoolean()) {
      return "interrupted after " + Text.count(tally.runs, "run") + ", none of which failed";
    } else if (tally.runs == 0) {
      return "no run was made";
    } else if (tally.events == 0 && !campaign.declared.seal().hasHosts()) {
      return "nothing happened in any run: no node sent a message, set a timer or took an action";
    } else if (!tally.gaveUp.isEmpty()) {
      return "the check '"
          + tally.gaveUp.firstKey()
          + "' gave up: "
          + tally.gaveUp.get(tally.gaveUp.firstKey());
    } else if (!zeros(tally.checked).isEmpty()) {
      return "the check '" + zeros(tally.checked).get(0) + "' had nothing to check in any run";
    }
    return overdue.isEmpty()
        ? ""
        : "never reached in " + Text.count(tally.runs, "run") + ": " + String.join("; ", overdue);
  }

  private String coverage() {
    Properties properties = campaign.declared.properties;
    List<String> lines = new ArrayList<>();
    lines.add("faults    " + (tally.faults.isEmpty() ? "none" : counts(tally.faults)));
    if (!tally.actions.isEmpty()) {
      lines.add("actions   " + counts(tally.actions));
    }
    properties.always.forEach(property -> lines.add("held      " + property.name()));
    properties.liveness.forEach(property -> lines.add("held      " + property.name()));
    tally.checked.forEach(
        (name, runs) -> lines.add("checked   " + name + ", in " + Text.count(runs, "run")));
    tally.reached.forEach(
        (name, runs) ->
            lines.add(
                runs == 0
                    ? "NEVER     " + name
                    : "reached   " + name + ", in " + Text.count(runs, "run")));
    return String.join("\n", lines);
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

  private static List<String> zeros(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .filter(count -> count.getValue() == 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static String counts(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> Text.count(count.getValue()) + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }
}
