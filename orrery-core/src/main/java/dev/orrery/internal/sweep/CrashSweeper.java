package dev.orrery.internal.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.plan.Cue;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.simulate.Tally;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sweeps every crash point once, and then, if nothing failed, every recovery. */
public final class CrashSweeper {
  /**
   * What the user asked for.
   *
   * @param nodes those to crash; if empty, the sweep chooses
   * @param outcomes the most disks to try after one power loss; 0 for no power losses
   * @param recovery the points after a restart's own step to crash at again; negative for no second
   *     crash at all
   * @param nanos the real time allowed
   */
  public record Settings(
      Subject subject,
      long seed,
      List<String> nodes,
      int outcomes,
      int recovery,
      long nanos,
      int workers,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<String> progress,
      Consumer<Result> found) {}

  /** Enough to show a pattern in the map. */
  private static final int MOST_FAILING_POINTS = 100;

  private static final int MOST_POINTS = 1_000_000;
  private static final long USUAL_DOWNTIME = Duration.ofMillis(100).toNanos();

  private final Settings settings;
  private final Baseline baseline;
  private final long started = System.nanoTime();
  private final Tally tally = new Tally();
  private final List<PointReport> points = new ArrayList<>();
  private final List<SweepMap.Point> reached = new ArrayList<>();
  private final List<PointReport> failing = new ArrayList<>();
  private final ObjectNode figures = Json.object();
  private int sampledPoints;
  private volatile boolean cutShort;

  private CrashSweeper(Settings settings) {
    this.settings = settings;
    this.baseline = Baseline.of(settings.subject, settings.seed);
  }

  public static Result run(Settings settings) {
    return new CrashSweeper(settings).sweep();
  }

  private Result sweep() {
    PlannedRun.Outcome calm;
    try {
      Optional<Find> broken = Watchdog.call(() -> Optional.ofNullable(baseline.confirm(List.of())));
      if (broken.isPresent()) {
        return explain(broken.get(), "with no crash");
      }
      calm = Watchdog.call(() -> baseline.run(List.of()));
    } catch (Watchdog.Hang hang) {
      return explain(baseline.findOf(hang), "with no crash");
    }
    tally.add(0, calm);
    List<Slot> targets = targets(calm.machine().world);
    targets.forEach(slot -> addPoints(slot, calm));
    pass("crash point", point -> point.strikeOnce(Math.max(0, settings.recovery)));
    if (failing.isEmpty() && settings.recovery >= 0) {
      pass("recovery from point", point -> point.strikeAgain(this::mustStop));
    }
    return failing.isEmpty() ? withoutFailure(calm, targets) : firstFailure();
  }

  /** The nodes named; else those that may restart; else those with files; else all. */
  private List<Slot> targets(Declarations world) {
    List<String> names = world.slots.stream().map(Slot::name).toList();
    for (String name : settings.nodes) {
      if (world.find(name) == null) {
        throw BadInputException.unknown("node", name, names);
      }
    }
    return Stream.<Predicate<Slot>>of(
            slot -> settings.nodes.contains(slot.name()),
            slot -> restartRule(world, slot).isPresent(),
            slot -> !slot.storage.root().names().isEmpty())
        .map(rule -> world.slots.stream().filter(rule).toList())
        .filter(slots -> !slots.isEmpty())
        .findFirst()
        .orElse(world.slots);
  }

  private static Optional<Fault.Terms> restartRule(Declarations world, Slot slot) {
    return world.faults.stream()
        .filter(rule -> rule.kind() == Fault.Kind.RESTART || rule.kind() == Fault.Kind.POWER_LOSS)
        .filter(rule -> Declarations.covers(rule, slot))
        .findFirst();
  }

  private static long downtime(Fault.Terms rule) {
    long longest = rule.longest() == null ? Long.MAX_VALUE : rule.longest().toNanos();
    return Math.max(rule.shortest().toNanos(), Math.min(longest, USUAL_DOWNTIME));
  }

  private void addPoints(Slot slot, PlannedRun.Outcome calm) {
    long down =
        restartRule(calm.machine().world, slot).map(CrashSweeper::downtime).orElse(USUAL_DOWNTIME);
    CrashCases cases = new CrashCases(baseline, slot.name(), down, settings.outcomes);
    long count = calm.prompter().crashPoints(slot);
    if (points.size() + count > MOST_POINTS) {
      throw new BadInputException(
          "the run has more than "
              + Text.count(MOST_POINTS, "crash point")
              + "; shorten it with World.phases or World.stopAfter");
    }
    for (long point = 0; point < count; point++) {
      points.add(new PointReport(cases, slot, point, point));
    }
    // An answer that is given after the last effect can be broken only by a crash after that.
    if (count > 0 && (slot.isUp() || (slot.hasEnded() && settings.outcomes > 0))) {
      points.add(new PointReport(cases, slot, count, Cue.AT_END));
    }
  }

  private void pass(String name, Consumer<PointReport> work) {
    Workers.run(
        points.size(),
        settings.workers,
        this::mustStop,
        new Workers.Tasks<PointReport>() {
          @Override
          public PointReport run(int index) {
            work.accept(points.get(index));
            return points.get(index);
          }

          @Override
          public PointReport hung(int index, Watchdog.Hang hang) {
            points.get(index).hung(baseline.findOf(hang));
            return points.get(index);
          }

          @Override
          public boolean accept(int index, PointReport point) {
            settings.progress.accept(
                name + " " + Text.count(index + 1L) + " of " + Text.count(points.size()));
            return add(index, point);
          }
        });
  }

  private boolean add(int index, PointReport point) {
    tally.add(point.tally);
    if (index < reached.size()) {
      reached.set(index, point.toPoint());
    } else {
      reached.add(point.toPoint());
    }
    sampledPoints += point.sampled ? 1 : 0;
    point.sampled = false;
    if (point.find != null) {
      if (failing.isEmpty()) {
        baseline.announce(
            point.find,
            point.slot.name() + ": " + point.findPlace + ", seed " + Seeds.format(settings.seed),
            settings.found);
      }
      failing.add(point);
    }
    return failing.size() < MOST_FAILING_POINTS;
  }

  private boolean mustStop() {
    if (settings.interrupted.getAsBoolean() || System.nanoTime() - started >= settings.nanos) {
      cutShort = true;
    }
    return cutShort;
  }

  private ObjectNode figures() {
    figures.put("seed", Seeds.format(settings.seed)).put("points", reached.size());
    figures.put("failingPoints", failing.size()).put("runs", tally.runs);
    figures.put("events", tally.events).put("hash", Mix.hex(tally.hash));
    figures.put("seconds", Results.secondsSince(started));
    figures.set("faults", Json.of(tally.faults));
    figures.set("reached", Json.of(tally.reached));
    new SweepMap("crash", PointReport.COLUMNS, points.size(), reached).addTo(figures);
    return figures;
  }

  private Result firstFailure() {
    PointReport first = failing.get(0);
    Find find = requireNonNull(first.find);
    if (!find.failure().property().equals(Failure.NO_HANG) && find.failure().isViolation()) {
      List<Cue> cues = requireNonNull(find.plan()).cues();
      find = Watchdog.call(() -> Optional.ofNullable(baseline.confirm(cues))).orElse(find);
    }
    Result result = explain(find, first.slot.name() + ": " + first.findPlace);
    String extent =
        Text.count(failing.size())
            + " of the "
            + Text.count(reached.size(), "crash point")
            + " tried "
            + (failing.size() == 1 ? "fails" : "fail");
    return new Result(
        result.verdict(),
        result.property(),
        result.reason(),
        Results.paragraphs(result.text(), Results.indent(extent)),
        result.trace(),
        result.figures());
  }

  private Result explain(Find find, String place) {
    String origin = place + ", seed " + Seeds.format(settings.seed);
    return baseline.explain(
        find,
        origin,
        settings.shrinks,
        settings.interrupted,
        settings.found,
        figures().put("place", place));
  }

  private Result withoutFailure(PlannedRun.Outcome calm, List<Slot> targets) {
    String nodes = targets.stream().map(Slot::name).collect(Collectors.joining(", "));
    String doubt =
        points.isEmpty()
            ? "there is no crash point: no message was sent and no file changed by " + nodes
            : cutShort
                ? "stopped before the end, with no failure so far"
                : tally.doubt(calm.machine().world);
    Verdict verdict = doubt.isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
    String totals =
        (reached.size() < points.size() ? Text.count(reached.size()) + " of " : "")
            + Text.count(points.size(), "crash point")
            + ", "
            + Text.count(tally.runs, "run")
            + ", seed "
            + Seeds.format(settings.seed);
    String text =
        Results.paragraphs(
            Results.headline(verdict, settings.subject.name(), totals),
            Results.indent(doubt),
            Results.indent(
                "crashed   "
                    + nodes
                    + "\ndisks     "
                    + disks()
                    + "\n"
                    + tally.coverage(calm.machine().properties)));
    return new Result(verdict, null, doubt, text, null, figures());
  }

  private String disks() {
    if (settings.outcomes == 0) {
      return "no power loss was tried";
    }
    return sampledPoints == 0
        ? "every one that a power loss can leave"
        : "a sample of " + settings.outcomes + " where a power loss can leave more";
  }
}
