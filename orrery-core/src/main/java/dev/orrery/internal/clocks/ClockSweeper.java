package dev.orrery.internal.clocks;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.plan.Cue;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.PlannedRun;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.TraceText;
import dev.orrery.internal.simulate.Determinism;
import dev.orrery.internal.simulate.Find;
import dev.orrery.internal.simulate.Tally;
import dev.orrery.internal.sweep.Baseline;
import dev.orrery.internal.sweep.SweepMap;
import dev.orrery.internal.sweep.Workers;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Steps each wall clock at each of its places by a ladder of sizes, and bisects for the margins.
 */
public final class ClockSweeper {
  /**
   * What the user asked for.
   *
   * @param nodes those whose clocks to change; if empty, all
   * @param tolerance see {@link Promise}
   * @param nanos the real time allowed
   */
  public record Settings(
      Subject subject,
      long seed,
      List<String> nodes,
      OptionalLong tolerance,
      long nanos,
      int workers,
      boolean shrinks,
      BooleanSupplier interrupted,
      Consumer<String> progress,
      Consumer<Result> found) {}

  /**
   * What a sweep found.
   *
   * @param violations the smallest first; empty too if the run fails with no clock changed
   */
  public record Findings(Result result, List<Breach> violations) {}

  private static final List<Long> STEPS =
      Stream.of(ofMillis(1), ofMillis(100), ofSeconds(2), ofSeconds(60), Duration.ofDays(1))
          .map(Duration::toNanos)
          .toList();
  private static final List<Long> DRIFTS = List.of(1_000L, 50_000L, 500_000L);
  private static final Margin.Precision STEP_PRECISION = new Margin.Precision(1_000_000, 0);
  private static final Margin.Precision DRIFT_PRECISION = new Margin.Precision(100, 0);

  /** One run with one clock changed. */
  private record Trial(int place, Shift shift) {}

  private record Tried(Tally tally, @Nullable Failure failure) {}

  private final Settings settings;
  private final SortedMap<Long, String> gaps;
  private final Baseline baseline;
  private final long started = System.nanoTime();
  private final List<Place> places = new ArrayList<>();
  private final List<Breach> breaches = new ArrayList<>();
  private final List<List<SweepMap.Cell>> cells = new ArrayList<>();
  private final List<Shift> columns = new ArrayList<>();

  /** Of the runs that the system has to survive. */
  private final Tally tally = new Tally();

  private Promise promise = new Promise(List.of(), OptionalLong.empty());
  private int stepPlaces;
  private long runs;
  private boolean announced;
  private volatile boolean cutShort;

  /** The run that hangs, if one does. */
  private volatile @Nullable Trial running;

  private ClockSweeper(Settings settings, SortedMap<Long, String> gaps) {
    this.settings = settings;
    this.gaps = gaps;
    this.baseline = Baseline.of(settings.subject, settings.seed);
  }

  /**
   * Sweeps.
   *
   * @param gaps places between a script's operations, by the number of steps before them, with
   *     their labels. Where there are any, they say more than a table of steps would, and none is
   *     shown.
   */
  public static Findings run(Settings settings, SortedMap<Long, String> gaps) {
    ClockSweeper sweeper = new ClockSweeper(settings, gaps);
    try {
      return sweeper.sweep();
    } catch (Watchdog.Hang hang) {
      return new Findings(sweeper.hung(hang), List.of());
    }
  }

  private Findings sweep() {
    Optional<Find> broken = Watchdog.call(() -> Optional.ofNullable(baseline.confirm(List.of())));
    if (broken.isPresent()) {
      return new Findings(explain(baseline, broken.get(), "on steady clocks", true), List.of());
    }
    Survey survey = Watchdog.call(() -> new Survey(settings.subject, baseline.plan()));
    Declarations world = survey.steady.machine().world;
    promise = new Promise(world.faults, settings.tolerance);
    tally.add(runs++, survey.steady);
    List<Slot> targets = targets(world);
    targets.forEach(slot -> places.addAll(survey.places(slot, gaps)));
    stepPlaces = places.size();
    targets.forEach(slot -> places.add(survey.start(slot)));

    stepEverywhere();
    Margins margins = new Margins(Watchdog.call(() -> measure(targets)), promise);
    String doubt = cutShort ? "stopped before the end" : tally.doubt(world);
    String totals =
        "clock sweep, "
            + Text.count(stepPlaces, "place")
            + ", "
            + Text.count(runs, "run")
            + (gaps.isEmpty() ? ", seed " + Seeds.format(settings.seed) : "");
    Account account =
        new Account(settings.subject.name(), totals, margins, covered(world, targets), doubt);
    List<Breach> violations = margins.violations();
    return new Findings(
        violations.isEmpty() ? account.result(null, "", figures()) : violated(account), violations);
  }

  private List<Slot> targets(Declarations world) {
    List<String> names = world.slots.stream().map(Slot::name).toList();
    for (String name : settings.nodes) {
      if (!names.contains(name)) {
        throw BadInputException.unknown("node", name, names);
      }
    }
    return world.slots.stream()
        .filter(slot -> settings.nodes.isEmpty() || settings.nodes.contains(slot.name()))
        .toList();
  }

  private void stepEverywhere() {
    Shift.Kind.STEPS.forEach(kind -> columns.addAll(promise.ladder(kind, STEPS)));
    IntFunction<Trial> trials = i -> new Trial(i / columns.size(), columns.get(i % columns.size()));
    List<Watchdog.Hang> hangs = new ArrayList<>();
    Workers.run(
        stepPlaces * columns.size(),
        settings.workers,
        this::mustStop,
        new Workers.Tasks<Optional<Tried>>() {
          private final Map<Integer, Watchdog.Hang> hung = new ConcurrentHashMap<>();

          @Override
          public Optional<Tried> run(int index) {
            return Optional.of(attempt(trials.apply(index)));
          }

          @Override
          public Optional<Tried> hung(int index, Watchdog.Hang hang) {
            hung.put(index, hang);
            return Optional.empty();
          }

          @Override
          public boolean accept(int index, Optional<Tried> tried) {
            Trial trial = trials.apply(index);
            if (tried.isPresent()) {
              chart(trial, tried.get());
            } else {
              running = trial;
              hangs.add(requireNonNull(hung.get(index)));
            }
            return tried.isPresent();
          }
        });
    if (!hangs.isEmpty()) {
      throw hangs.get(0);
    }
  }

  private void chart(Trial trial, Tried tried) {
    if (cells.size() == trial.place) {
      cells.add(new ArrayList<>(Collections.nCopies(columns.size(), SweepMap.Cell.NOT_RUN)));
      settings.progress.accept(
          "place " + Text.count(cells.size()) + " of " + Text.count(stepPlaces));
    }
    cells
        .get(trial.place)
        .set(columns.indexOf(trial.shift), SweepMap.Cell.NOT_RUN.plus(tried.failure));
    count(trial, tried).ifPresent(breaches::add);
  }

  private Tried attempt(Trial trial) {
    PlannedRun.Outcome outcome = baselineOf(trial).run(cuesOf(trial));
    Tally own = new Tally();
    own.add(Mix.of(trial.place, trial.shift.signed()), outcome);
    return new Tried(own, outcome.failure());
  }

  private Optional<Breach> count(Trial trial, Tried tried) {
    Place place = places.get(trial.place);
    runs++;
    if (promise.test(place.node(), trial.shift)) {
      if (tried.failure != null && !announced) {
        announced = true;
        Find find =
            new Find(
                1,
                settings.seed,
                baseline.plan().withCues(cuesOf(trial)),
                tried.failure,
                tried.tally.events);
        baselineOf(trial)
            .announce(find, trial.shift.on(place.node()) + " " + place.label(), settings.found);
      }
      tally.add(tried.tally);
    }
    return Optional.ofNullable(tried.failure)
        .map(failure -> new Breach(place.node(), trial.shift, trial.place, place.label(), failure));
  }

  private Optional<Breach> again(int place, Shift shift) {
    Trial trial = new Trial(place, shift);
    running = trial;
    return count(trial, attempt(trial));
  }

  private List<Margin> measure(List<Slot> targets) {
    List<Margin> margins = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      String node = targets.get(i).name();
      int start = stepPlaces + i;
      for (Shift.Kind kind : isStepped(node) ? Shift.Kind.STEPS : List.<Shift.Kind>of()) {
        margins.add(margin(node, promise.ladder(kind, STEPS), shift -> charted(node, shift)));
      }
      for (Shift.Kind kind : Shift.Kind.DRIFTS) {
        if (!mustStop()) {
          List<Shift> ladder = promise.ladder(kind, DRIFTS);
          margins.add(margin(node, ladder, shift -> again(start, shift).stream().toList()));
        }
      }
    }
    // A sweep that was cut short has not shown that anything holds everywhere.
    return cutShort ? margins.stream().filter(margin -> margin.breach() != null).toList() : margins;
  }

  private Margin margin(String node, List<Shift> ladder, Function<Shift, List<Breach>> breachesAt) {
    Margin.Precision precision = ladder.get(0).kind().isStep() ? STEP_PRECISION : DRIFT_PRECISION;
    return Margin.climb(node, ladder, breachesAt, precision, this::again);
  }

  private List<Breach> charted(String node, Shift shift) {
    return breaches.stream().filter(b -> b.node().equals(node) && b.shift().equals(shift)).toList();
  }

  private boolean isStepped(String node) {
    return places.subList(0, stepPlaces).stream().anyMatch(place -> place.node().equals(node));
  }

  private boolean mustStop() {
    if (settings.interrupted.getAsBoolean() || System.nanoTime() - started >= settings.nanos) {
      cutShort = true;
    }
    return cutShort;
  }

  private String covered(Declarations world, List<Slot> targets) {
    List<String> lines = new ArrayList<>();
    List<String> unread = targets.stream().map(Slot::name).filter(n -> !isStepped(n)).toList();
    if (unread.size() < targets.size()) {
      String sizes =
          promise.ladder(Shift.Kind.BACK, STEPS).stream()
              .map(Shift::sizeText)
              .collect(Collectors.joining(", "));
      String where = gaps.isEmpty() ? "" : "between every two operations and ";
      lines.add("stepped   back and forward by " + sizes + ", " + where + "before every read");
    }
    if (!unread.isEmpty()) {
      lines.add(
          "unread    the wall clock of "
              + Text.clip(String.join(", ", unread), 200)
              + ", so no step can matter there");
    }
    if (gaps.isEmpty() && breaches.isEmpty()) {
      lines.add(tally.coverage(world.properties));
    }
    return String.join("\n", lines);
  }

  private Result violated(Account account) {
    Breach smallest = account.margins().violations().get(0);
    Trial trial = new Trial(smallest.place(), smallest.shift());
    running = trial;
    Find find =
        Watchdog.call(() -> Optional.ofNullable(baselineOf(trial).confirm(cuesOf(trial))))
            .orElse(null);
    if (find == null) {
      Failure fickle = Determinism.error("a run failed once when " + smallest.cause());
      return Results.plain(Verdict.ERROR, settings.subject.name(), fickle.reason(), figures());
    }
    Result told = explain(baselineOf(trial), find, smallest.cause(), !cuesOf(trial).isEmpty());
    Trace trace = told.trace();
    if (trace == null) {
      return told;
    }
    return account.result(
        trace, gaps.isEmpty() ? TraceText.counterexample(trace) : "", told.figures());
  }

  private Result hung(Watchdog.Hang hang) {
    Trial trial = running;
    if (trial == null) {
      Find find = new Find(1, settings.seed, baseline.plan(), hang.failure, hang.machine.steps());
      return explain(baseline, find, "on steady clocks", false);
    }
    Place place = places.get(trial.place);
    Plan plan = baseline.plan().withCues(cuesOf(trial));
    Find find = new Find(1, settings.seed, plan, hang.failure, hang.machine.steps());
    return explain(
        baselineOf(trial), find, trial.shift.on(place.node()) + " " + place.label(), false);
  }

  private Result explain(Baseline of, Find find, String origin, boolean shrinks) {
    return of.explain(
        find, origin, shrinks && settings.shrinks, settings.interrupted, settings.found, figures());
  }

  private Baseline baselineOf(Trial trial) {
    return new Baseline(
        places.get(trial.place).subject(settings.subject, trial.shift), baseline.plan());
  }

  private List<Cue> cuesOf(Trial trial) {
    return places.get(trial.place).cues(trial.shift);
  }

  private ObjectNode figures() {
    ObjectNode figures = Json.object().put("seed", Seeds.format(settings.seed));
    figures.put("points", stepPlaces).put("runs", runs).put("events", tally.events);
    figures.put("hash", Mix.hex(tally.hash)).put("seconds", Results.secondsSince(started));
    List<SweepMap.Point> points = new ArrayList<>();
    Map<String, Long> counts = new HashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      Place p = places.get(i);
      long index = counts.merge(p.node(), 1L, Long::sum) - 1;
      points.add(new SweepMap.Point(p.node(), index, p.step(), p.nanos(), p.label(), cells.get(i)));
    }
    List<String> titles = columns.stream().map(Shift::amountText).toList();
    new SweepMap("clock", titles, stepPlaces, points).addTo(figures);
    return figures;
  }
}
