package dev.orrery.suites.conform;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Verdict;
import dev.orrery.internal.exec.OrderedPool;
import dev.orrery.internal.exec.SweepLoop;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.runs.clock.ClockFailure;
import dev.orrery.internal.runs.clock.ClockShift;
import dev.orrery.internal.runs.clock.ClockSweepFormatter;
import dev.orrery.internal.runs.clock.ClockTolerance;
import dev.orrery.internal.runs.clock.Margin;
import dev.orrery.internal.runs.clock.Margins;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The clock sweep of a real server. A real run takes real time, so by default it begins with runs
 * that step a clock between all their operations, and narrows a failure down to one step at one
 * place. Such steps can cancel out, so if none fails the largest is tried at each place alone.
 */
final class RealClockSweep {
  /**
   * What the user asked for.
   *
   * @param oneStepPerRun whether each place gets a run of its own from the start
   * @param drifts whether to measure drift too
   * @param workers how many servers may run at once
   */
  record Settings(
      ClockTolerance tolerated,
      boolean oneStepPerRun,
      boolean drifts,
      int workers,
      Consumer<String> progress) {}

  private static final List<Long> STEPS =
      Stream.of(ofMillis(100), ofSeconds(2), Duration.ofHours(1)).map(Duration::toNanos).toList();
  private static final List<Long> DRIFTS = List.of(50_000L, 500_000L);

  /** Real runs differ from each other by more than this, so finer figures would be noise. */
  private static final Margin.Precision STEP_PRECISION = new Margin.Precision(10_000_000, 0.1);

  private static final Margin.Precision DRIFT_PRECISION = new Margin.Precision(10_000, 0.1);

  /** How often a run is made before it is given up as having no answer. */
  private static final int TRIES = 3;

  /** How often the search moves to a place at which a smaller step breaks. */
  private static final int MOST_PLACES = 3;

  /** Past the last step, and past the last operation even of a run that makes more than usual. */
  private static final int TO_THE_END = Integer.MAX_VALUE;

  private final Supplier<SuitePlan> plans;
  private final Server server;
  private final SuiteReport steady;
  private final Settings settings;
  private final SweepLoop loop;
  private final Semaphore servers;
  private final AtomicInteger runs = new AtomicInteger(1);

  /** Why not all is known about each node's clock. */
  private final Map<String, String> doubts = new ConcurrentHashMap<>();

  /** All that has been found, which is what an interrupted sweep has to tell. */
  private final Queue<ClockFailure> clockFailures = new ConcurrentLinkedQueue<>();

  /** Steps keep state, so each run needs a plan of its own. */
  RealClockSweep(Supplier<SuitePlan> plans, Server server, SuiteReport steady, Settings settings) {
    this.plans = plans;
    this.server = server;
    this.steady = steady;
    this.settings = settings;
    this.loop = new SweepLoop(settings.workers, Long.MAX_VALUE, () -> false);
    this.servers = new Semaphore(settings.workers, true);
  }

  /** Sweeps, once. Every server has been killed by the time it returns. */
  ClockSweepFormatter run(String suite, String against) {
    if (Faketime.library().isEmpty()) {
      doubts.put(SimulatedTarget.SERVER, Faketime.MISSING);
    } else if (plans.get().suite().serverClock == null) {
      doubts.put(
          SimulatedTarget.SERVER,
          "no step of the server's clock can be confirmed; say how to ask it the time, with"
              + " Suite.serverClock");
    }
    List<Supplier<Margin>> searches = new ArrayList<>();
    for (String node : List.of(SimulatedTarget.SERVER, SimulatedTarget.CLIENT)) {
      for (ClockShift.Kind kind :
          settings.drifts ? List.of(ClockShift.Kind.values()) : ClockShift.Kind.STEPS) {
        if (!doubts.containsKey(node)) {
          searches.add(() -> margin(node, kind));
        }
      }
    }
    List<Margin> margins = new ArrayList<>();
    loop.cancellably(() -> margins.addAll(OrderedPool.all(searches)));
    if (loop.isCutShort()) {
      doubts.put(SuiteRun.INTERRUPTED, "stopped before the end");
      margins.addAll(smallestClockFailures());
    }
    margins.removeIf(margin -> margin.clockFailure() == null && doubts.containsKey(margin.node()));
    String totals = "clock sweep " + against + ", " + Text.count(runs.get(), "run");
    String doubt = String.join("\n", new TreeMap<>(doubts).values());
    return new ClockSweepFormatter(
        suite, totals, new Margins(margins, settings.tolerated), covered(), doubt);
  }

  /** For each clock and direction, with the latest among equals, whose place is known best. */
  private List<Margin> smallestClockFailures() {
    Map<String, ClockFailure> smallest = new TreeMap<>();
    for (ClockFailure clockFailure : clockFailures) {
      smallest.merge(
          clockFailure.node() + " " + clockFailure.shift().kind(),
          clockFailure,
          (old, next) -> next.shift().size() <= old.shift().size() ? next : old);
    }
    return smallest.values().stream()
        .map(
            clockFailure ->
                new Margin(clockFailure.node(), clockFailure.shift().kind().of(0), clockFailure))
        .toList();
  }

  int runs() {
    return runs.get();
  }

  private List<Section.Fact> covered() {
    String sizes =
        settings.tolerated.ladder(ClockShift.Kind.BACK, STEPS).stream()
            .map(ClockShift::sizeText)
            .collect(Collectors.joining(", "));
    return List.of(
        new Section.Fact(
            "stepped",
            "back and forward by %s, before each of %s, %s"
                .formatted(
                    sizes,
                    Text.count(steady.operations().size(), "operation"),
                    settings.oneStepPerRun
                        ? "one step in each run"
                        : "all in one run, and if that held, the largest alone")));
  }

  private Margin margin(String node, ClockShift.Kind kind) {
    if (!kind.isStep()) {
      Margin.Trial drifting =
          (place, shift) -> attempt(new ClockPerturbation(node, shift, 0, 0), TO_THE_END);
      return Margin.climb(
          node,
          settings.tolerated.ladder(kind, DRIFTS),
          shift -> drifting.again(0, shift).stream().toList(),
          DRIFT_PRECISION,
          drifting);
    }
    List<ClockShift> ladder = settings.tolerated.ladder(kind, STEPS);
    return settings.oneStepPerRun
        ? Margin.climb(
            node, ladder, shift -> eachPlace(node, shift), STEP_PRECISION, single(node, TO_THE_END))
        : allAtOnce(node, ladder);
  }

  private List<ClockFailure> eachPlace(String node, ClockShift shift) {
    Margin.Trial trial = single(node, TO_THE_END);
    List<Supplier<Optional<ClockFailure>>> trials =
        IntStream.range(0, steady.operations().size())
            .<Supplier<Optional<ClockFailure>>>mapToObj(place -> () -> trial.again(place, shift))
            .toList();
    return OrderedPool.all(trials).stream().flatMap(Optional::stream).toList();
  }

  private Margin allAtOnce(String node, List<ClockShift> ladder) {
    List<Supplier<Optional<ClockFailure>>> trials =
        ladder.stream()
            .<Supplier<Optional<ClockFailure>>>map(s -> () -> everywhere(node, s))
            .toList();
    List<ClockFailure> failing =
        OrderedPool.all(trials).stream().flatMap(Optional::stream).toList();
    if (failing.isEmpty()) {
      ClockShift largest = ladder.get(ladder.size() - 1);
      boolean unread = node.equals(SimulatedTarget.CLIENT) && !steady.readWallClock();
      return Margin.climb(
          node,
          List.of(largest),
          shift -> unread ? List.of() : eachPlace(node, shift),
          STEP_PRECISION,
          single(node, TO_THE_END));
    }
    // The largest step breaks most surely, so it is the best one with which to look for the place.
    Optional<Margin> next = narrow(failing.get(failing.size() - 1));
    Margin best = next.orElse(new Margin(node, ladder.get(0).kind().of(0), failing.get(0)));
    for (int places = 1; places < MOST_PLACES && next.isPresent(); places++) {
      next =
          best.tolerated().size() == 0
              ? Optional.empty()
              : everywhere(node, best.tolerated()).flatMap(this::narrow);
      best = next.orElse(best);
    }
    return best;
  }

  private Optional<ClockFailure> everywhere(String node, ClockShift shift) {
    return attempt(new ClockPerturbation(node, shift, 0, TO_THE_END), TO_THE_END);
  }

  /** Finds one place at which such a step breaks alone, and the smallest step that does there. */
  private Optional<Margin> narrow(ClockFailure ofMany) {
    int step = StepDetail.of(ofMany.failure()).step();
    int end = (int) steady.operations().stream().filter(each -> each.step() <= step).count();
    ClockShift none = ofMany.shift().kind().of(0);
    return locate(new ClockPerturbation(ofMany.node(), ofMany.shift(), 0, end), step)
        .map(one -> Margin.bisect(none, List.of(one), STEP_PRECISION, single(ofMany.node(), step)));
  }

  /**
   * Steps add up, so a stretch can fail though none of its places does. Then the search goes on.
   */
  private Optional<ClockFailure> locate(ClockPerturbation stretch, int lastStep) {
    if (stretch.end() - stretch.first() <= 1) {
      return attempt(stretch, lastStep);
    }
    int middle = (stretch.first() + stretch.end()) / 2;
    // The later half first, since a cause tends to lie shortly before its effect.
    for (ClockPerturbation half : List.of(stretch.from(middle), stretch.upTo(middle))) {
      Optional<ClockFailure> clockFailure = attempt(half, lastStep);
      if (clockFailure.isPresent() && half.end() - half.first() > 1) {
        clockFailure = locate(half, lastStep);
      }
      if (clockFailure.isPresent()) {
        return clockFailure;
      }
    }
    return Optional.empty();
  }

  private Margin.Trial single(String node, int lastStep) {
    return (place, shift) ->
        attempt(new ClockPerturbation(node, shift, place, place + 1), lastStep);
  }

  /** Makes a run. One that gives no answer leaves a doubt, and counts as not breaking. */
  private Optional<ClockFailure> attempt(ClockPerturbation perturbation, int lastStep) {
    String trouble = "";
    for (int tries = 0; tries < TRIES; tries++) {
      RealRun run = runOnce(perturbation, lastStep);
      Optional<StepResult> failed = run.report().firstFailure();
      if (run.doubt().isPresent()) {
        trouble = run.doubt().get();
      } else if (!run.machineSteps().isEmpty() && failed.isPresent() && tries < TRIES - 1) {
        // The machine's own step may be the cause. On the last try it is reported with the failure.
        trouble = run.machineSteps().get(0).toString();
      } else if (failed.isPresent()) {
        Failure failure = StepDetail.failure(failed.get());
        ClockFailure clockFailure =
            new ClockFailure(
                perturbation.node(),
                perturbation.shift(),
                perturbation.first(),
                where(perturbation),
                failure);
        clockFailures.add(clockFailure);
        return Optional.of(clockFailure);
      } else if (run.report().verdict() == Verdict.PASSED) {
        return Optional.empty();
      } else {
        trouble =
            "no answer when "
                + perturbation.shift().on(perturbation.node())
                + ": "
                + run.report().reason();
      }
    }
    doubts.putIfAbsent(perturbation.node(), trouble);
    return Optional.empty();
  }

  private RealRun runOnce(ClockPerturbation perturbation, int lastStep) {
    try {
      servers.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted during a clock sweep");
    }
    try {
      settings.progress.accept(
          "run " + runs.incrementAndGet() + ": " + perturbation.shift().on(perturbation.node()));
      return RealRun.of(plans.get().upTo(lastStep), server, perturbation, ClockMonitor.ofMachine());
    } finally {
      servers.release();
    }
  }

  private String where(ClockPerturbation perturbation) {
    if (!perturbation.shift().kind().isStep()) {
      return "from the start";
    }
    if (perturbation.end() == TO_THE_END) {
      return "before every operation (no one such step was found to be enough)";
    }
    int places = perturbation.end() - perturbation.first();
    return steady.gapBefore(perturbation.first())
        + (places > 1 ? ", and before the next " + Text.count(places - 1, "operation") : "");
  }
}
