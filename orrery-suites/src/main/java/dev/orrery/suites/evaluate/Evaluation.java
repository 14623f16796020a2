package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.runs.Systems;
import dev.orrery.run.Catalog;
import dev.orrery.suites.internal.Definitions;
import dev.orrery.suites.internal.process.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a corpus of scenarios against a workflow: the corpus's own in simulation, or a real program,
 * in the simulation or outside it. In simulation one seed gives one result and one bundle, whatever
 * the number of workers.
 */
public final class Evaluation {
  private static final int MOST_SEEDS = 1000;
  private static final int MOST_WORKERS = 1024;

  private final String name;
  private final EvaluationDefinition definition;
  private final SortedMap<String, String> parameters = new TreeMap<>();
  private final List<KillPoint> kills = new ArrayList<>();
  private long seed = 1;
  private int seeds = 1;
  private int workers = Runtime.getRuntime().availableProcessors();
  private @Nullable Boolean secondCrash;
  private boolean inSimulation;
  private List<String> command = List.of();
  private Duration timeout = SimulatedProgram.USUAL_TIMEOUT;
  private @Nullable Path bundle;
  private BooleanSupplier interrupted = () -> false;
  private Consumer<String> progress = line -> {};

  private Evaluation(String name, EvaluationDefinition definition) {
    this.name = name;
    this.definition = definition;
  }

  /** Runs this corpus. Its traces replay if it is a class with a constructor without arguments. */
  public static Evaluation of(EvaluationDefinition definition) {
    return new Evaluation(Definitions.nameOf(definition), definition);
  }

  /** Runs the corpus that has this name in a {@link Catalog}, or is the class of this name. */
  public static Evaluation named(String name) {
    return new Evaluation(
        name,
        Definitions.find("evaluation", name, Catalog::evaluations, EvaluationDefinition.class));
  }

  /** Sets a parameter. Beside its own, every corpus has {@code scenario}, which picks one. */
  public Evaluation with(String parameter, String value) {
    parameters.put(parameter, value);
    return this;
  }

  /** Sets the first seed. It is 1 by default, so that two evaluations can be compared. */
  public Evaluation seed(long first) {
    seed = first;
    return this;
  }

  /** Runs each scenario under so many seeds, counting up from the first; by default one. */
  public Evaluation seeds(int count) {
    seeds = within("seeds", count, MOST_SEEDS);
    return this;
  }

  /** Sets how many scenarios are under way at once; by default one for each core. */
  public Evaluation workers(int count) {
    workers = within("workers", count, MOST_WORKERS);
    return this;
  }

  /** Leaves out the simulation's second crash, in each recovery. */
  public Evaluation withoutSecondCrash() {
    secondCrash = false;
    return this;
  }

  /**
   * Crashes a program {@link #inSimulation} again in each recovery, which takes many times the
   * runs.
   */
  public Evaluation withSecondCrash() {
    secondCrash = true;
    return this;
  }

  /**
   * Runs the {@link #command} as a host of the simulation, where it is crashed at every change to
   * its disk and loses power too. That needs {@code orrery-native}.
   */
  public Evaluation inSimulation() {
    inSimulation = true;
    return this;
  }

  /** Evaluates this program, which keeps to the contract in orrery-suites/evaluate.md. */
  public Evaluation command(List<String> words) {
    command = List.copyOf(words);
    return this;
  }

  /**
   * Kills the program at this point, {@code effect:STEP} or {@code checkpoint:STEP}, and at no
   * others but those also named. Only the scenarios that expect a recovery and have such a step are
   * run.
   */
  public Evaluation killAt(String point) {
    kills.add(KillPoint.parse(point));
    return this;
  }

  /** Sets how long the program may go without asking for a step or ending; by default 20 s. */
  public Evaluation timeout(Duration limit) {
    if (limit.compareTo(Duration.ZERO) <= 0) {
      throw new BadInputException("the time-out must be positive, not " + limit);
    }
    timeout = limit;
    return this;
  }

  /**
   * Writes a bundle to this directory, which may hold an earlier bundle and nothing else. An
   * earlier one that records another violation moves to the directory in the figure {@code
   * earlierBundle}. If the bundle cannot be written after all, the figure {@code unsaved} says why.
   */
  public Evaluation bundle(Path directory) {
    bundle = directory;
    return this;
  }

  /**
   * Stops early once a condition holds, which any thread may ask. A bundle is then written only if
   * a violation was found.
   */
  public Evaluation stopWhen(BooleanSupplier condition) {
    interrupted = condition;
    return this;
  }

  /** Receives a line on how the evaluation is going, from any thread. */
  public Evaluation onProgress(Consumer<String> listener) {
    progress = listener;
    return this;
  }

  /**
   * Evaluates. The figure {@code cause} is {@code ok}, {@code workflow_fault}, {@code infra_fault}
   * or {@code untested}, and {@code results} has the same for each scenario and seed.
   *
   * @throws BadInputException if a parameter, a kill point, the program or the directory is
   *     unusable
   */
  public Result run() {
    Thread caller = Thread.currentThread();
    BooleanSupplier stop = () -> interrupted.getAsBoolean() || caller.isInterrupted();
    Subject subject = new Subject(name, definition, parameters);
    long started = System.nanoTime();
    return Outcome.of(Systems.catching(subject, () -> evaluate(subject, stop)))
        .after(List.of(new EvaluationFigures.Blame(ScenarioResult.Cause.INFRA_FAULT.words())))
        .with(Figures.Seed.of(seed), Figures.Seconds.since(started));
  }

  private Result evaluate(Subject subject, BooleanSupplier stop) {
    Corpus corpus = Corpus.of(name, definition, parameters);
    boolean simulated = inSimulation || command.isEmpty();
    if (simulated && !kills.isEmpty()) {
      throw new BadInputException(
          "kill points are for a real program, and a simulation tries every crash point");
    } else if (!simulated && Boolean.TRUE.equals(secondCrash)) {
      throw new BadInputException("outside the simulation a program is killed only once");
    } else if (command.isEmpty()) {
      corpus.workflows();
    } else if (Command.of(command).program().isEmpty()) {
      throw new BadInputException(
          "cannot start '" + command.get(0) + "': no such executable program");
    }
    List<Long> all = LongStream.range(0, seeds).map(i -> seed + i).boxed().toList();
    List<KillPoint> points = kills.stream().distinct().toList();
    EvaluationRun.Settings settings =
        new EvaluationRun.Settings(
            subject,
            corpus,
            killable(corpus.chosen()),
            all,
            workers,
            simulated,
            Objects.requireNonNullElse(secondCrash, command.isEmpty()),
            command,
            points,
            timeout,
            stop,
            progress);
    if (bundle == null) {
      return new EvaluationRun(settings, null).run();
    }
    try (BundleWriter writer = new BundleWriter(bundle)) {
      return new EvaluationRun(settings, writer).run();
    }
  }

  private List<WorkflowScenario> killable(List<WorkflowScenario> scenarios) {
    List<WorkflowScenario> recovering =
        scenarios.stream()
            .filter(one -> one.expected() == WorkflowScenario.Outcome.CRASH_RECOVERED)
            .toList();
    Set<String> steps =
        recovering.stream()
            .flatMap(one -> one.steps().stream())
            .map(WorkflowStep::name)
            .collect(Collectors.toSet());
    for (KillPoint kill : kills) {
      if (!steps.contains(kill.step())) {
        throw BadInputException.unknown(
            "step of a scenario that expects a recovery", kill.step(), steps);
      }
    }
    return kills.isEmpty()
        ? scenarios
        : recovering.stream()
            .filter(one -> !KillPoint.of(new StepGraph(one), kills).isEmpty())
            .toList();
  }

  private static int within(String what, int count, int most) {
    if (count < 1 || count > most) {
      throw new BadInputException(what + " must be from 1 to " + most + ", not " + count);
    }
    return count;
  }
}
