package dev.orrery.internal.simulate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.follow.Follower;
import dev.orrery.internal.follow.Timing;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.shrink.Shrinker;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Steps;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shrinks a search's failure, writes its trace by running it again, and words the result. */
public final class Explainer {
  /**
   * The search that found a failure.
   *
   * @param origin where in it, for the headline
   * @param about the same, for the trace's header
   * @param found takes each smaller run of the failure, and each other failure that is met
   */
  public record Settings(
      Subject subject,
      String origin,
      SortedMap<String, String> about,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<String> progress,
      Consumer<Find> found) {}

  private final Settings settings;
  private final Subject subject;
  private final Find find;
  private final ObjectNode figures;
  private final String origin;
  private final Map<String, Failure> alsoMet = new ConcurrentSkipListMap<>();

  /** Whether the failure is that of a random run, for which any other such run may stand. */
  private final boolean isRandom;

  public Explainer(Settings settings, Find find, ObjectNode figures) {
    this(settings, find, figures, false);
  }

  private Explainer(Settings settings, Find find, ObjectNode figures, boolean isRandom) {
    this.isRandom = isRandom;
    this.settings = settings;
    this.subject = settings.subject();
    this.find = find;
    this.figures = figures.put(EarlyFinding.SIGNATURE, find.failure().signature());
    this.origin = settings.origin();
  }

  /** The explainer of a campaign's failure. */
  static Explainer of(Layout layout, Find find, boolean shrinks, Worker.Observer observer) {
    SortedMap<String, String> about = about(layout.seed(), find.run());
    return new Explainer(
        new Settings(
            layout.subject(),
            origin(layout, find),
            about,
            shrinks,
            observer.interrupted(),
            observer.progress(),
            observer.found()),
        find,
        Json.object().put("run", find.run()),
        true);
  }

  static String origin(Layout layout, Find find) {
    return "run " + Text.count(find.run()) + ", seed " + Seeds.format(layout.seed());
  }

  static SortedMap<String, String> about(long seed, long run) {
    return new TreeMap<>(Map.of("seed", Seeds.format(seed), "run", Long.toString(run)));
  }

  public Result result() {
    Failure failure = find.failure();
    Plan plan = find.plan();
    if (plan == null
        || failure.signature().equals(Determinism.SIGNATURE)
        || !failure.canBeRepeated()) {
      return withoutTrace(failure);
    } else if (failure.property().equals(Failure.NO_HANG)) {
      return Watchdog.call(() -> upToHang(plan));
    } else if (!settings.shrinks() || failure.property().equals(Failure.NO_STORM)) {
      return Watchdog.call(() -> explain(plan, null));
    }
    Shrinker shrinker =
        new Shrinker(
            subject, plan, failure, settings.interrupted(), settings.progress(), this::met);
    shrinker.shrink(isRandom ? this::freshRun : null);
    return mentioningOthers(Watchdog.call(() -> explain(shrinker.plan(), shrinker.steps())));
  }

  private PlannedRun.Outcome freshRun(long seed) {
    Launch launch = Launch.of(subject, Planner.varier(seed), machine -> {});
    return PlannedRun.run(launch, Planner.fresh(launch.machine.world, seed), null);
  }

  private void met(Failure failure, @Nullable Plan plan, long steps) {
    if (find.failure().isSameBugAs(failure)
        || alsoMet.putIfAbsent(failure.signature(), failure) == null) {
      settings.found().accept(new Find(find.run(), find.seed(), plan, failure, steps));
    }
  }

  private Result mentioningOthers(Result result) {
    if (alsoMet.isEmpty()) {
      return result;
    }
    List<String> others = alsoMet.values().stream().map(Failure::summary).toList();
    result.figures().set("alsoMet", Json.of(others));
    String lines =
        others.stream()
            .map(other -> "also met while shrinking: " + other)
            .collect(Collectors.joining("\n"));
    return new Result(
        result.verdict(),
        result.property(),
        result.reason(),
        Results.paragraphs(result.text(), Results.indent(lines)),
        result.trace(),
        result.figures());
  }

  Result withoutTrace(Failure failure) {
    return Results.withoutTrace(failure, subject.name(), origin, figures);
  }

  private Result upToHang(Plan plan) {
    Consumer<Machine> prepare =
        Launch.recording(Recorder.Detail.FULL)
            .andThen(machine -> machine.hangsAtStep = find.steps());
    Launch launch = PlannedRun.run(subject, plan, prepare).launch();
    Trace trace = Results.trace(header(launch, plan), launch.machine, find.failure());
    return Results.failure(find.failure(), trace, origin, figures);
  }

  private Result explain(Plan plan, @Nullable List<Wanted> steps) {
    Launch launch = Launch.of(subject, plan.varier(), Launch.recording(Recorder.Detail.FULL));
    long faults;
    if (steps == null) {
      faults =
          PlannedRun.run(launch, plan, null).struck().size()
              + (long) plan.spells().size()
              + plan.cues().size();
    } else {
      Follower follower = new Follower(launch.machine, Timing.NATURAL);
      steps.forEach(follower::takeExactly);
      Checks.run(launch.machine);
      faults = steps.stream().map(Wanted::step).filter(Steps::isFault).count();
    }
    if (!find.failure().isSameBugAs(launch.machine.failure())) {
      return withoutTrace(
          Determinism.error(
              "'" + find.failure().property() + "' broke twice, and not a third time"));
    }
    figures.put("shrunkFaults", faults).put("originalSteps", find.steps());
    long shrunk = launch.machine.steps();
    String size =
        shrunk < find.steps()
            ? "shrunk from " + Text.count(find.steps(), "step") + " to " + Text.count(shrunk)
            : Text.count(shrunk, "step");
    String planned = steps == null && faults > 0 ? " with " + Text.count(faults, "fault") : "";
    String drawn =
        plan.varied().entrySet().stream().map(entry -> ", " + entry).collect(Collectors.joining());
    return launch.failure(header(launch, plan), origin + ", " + size + planned + drawn, figures);
  }

  private Trace.Header header(Launch launch, Plan plan) {
    return launch.header("simulate", plan.toJson(launch.machine.world), settings.about());
  }
}
