package dev.orrery.suites.evaluate;

import dev.orrery.suites.internal.process.CapturedOutput;
import dev.orrery.suites.internal.process.ChildProcess;
import dev.orrery.suites.internal.process.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one scenario against a real program: with no kill, and then once for each kill point. */
final class KillSweep {
  /**
   * What the user asked for.
   *
   * @param kills the points named; if empty, all
   * @param timeout how long the program may go without asking for a step or ending
   * @param output receives what each life wrote, under a file name
   */
  record Settings(
      List<String> command,
      Map<String, String> parameters,
      List<KillPoint> kills,
      Duration timeout,
      BooleanSupplier stop,
      BiConsumer<String, byte[]> output) {}

  private static final String DIRECTORY_VARIABLE = "ORRERY_DIR";
  private static final int OUTPUT_LIMIT = 8 << 20;
  private static final int LAST_LINES = 5;
  private static final Duration SHORTEST_WATCH = Duration.ofMillis(200);
  private static final String OUTSIDE =
      "the engine lives outside the command's processes, where Orrery cannot crash it; give a"
          + " command that starts the engine itself";

  private final ScenarioEvidence evidence;
  private final Settings settings;
  private List<String> lastLines = List.of();
  private List<String> lastOutput = List.of();
  private ScenarioResult.Cause cause = ScenarioResult.Cause.OK;
  private boolean survived;

  KillSweep(ScenarioEvidence evidence, Settings settings) {
    this.evidence = evidence;
    this.settings = settings;
  }

  /** Fills the evidence. */
  void run() {
    long started = System.nanoTime();
    runOnce(null, Duration.ZERO);
    // A survivor that took the whole scenario in this time will take one step in it.
    Duration watch =
        Collections.max(List.of(SHORTEST_WATCH, Duration.ofNanos(System.nanoTime() - started)));
    if (cause == ScenarioResult.Cause.WORKFLOW_FAULT) {
      return;
    } else if (cause == ScenarioResult.Cause.OK
        && !evidence.hasRequest()
        && !takesAStepUnobstructed()) {
      add(CrashCase.NONE, "no kill", List.of(Observation.Untested.NEVER_RAN));
      return;
    }
    List<KillPoint> kills = KillPoint.of(evidence.graph, settings.kills);
    for (int i = 0; i < kills.size() && !evidence.isStuck() && !survived; i++) {
      // Only a kill at a request is sure to leave a survivor something to do, so all are watched
      // up to the first of those.
      boolean watched = kills.subList(0, i).stream().allMatch(KillPoint::atCheckpoint);
      runOnce(kills.get(i), watched ? watch : Duration.ZERO);
    }
  }

  /** The end of what the program wrote in the first of its worst runs. */
  List<String> lastOutput() {
    return lastOutput;
  }

  /** A halt that asks for nothing looks just like a command that does not run the workflow. */
  private boolean takesAStepUnobstructed() {
    StepGraph graph = new StepGraph(evidence.graph.scenario.unobstructed());
    List<Observation> seen = new ArrayList<>();
    try (WorkDirectory directory = new WorkDirectory(graph)) {
      directory.prepare(evidence.seed, settings.parameters);
      KillPoint first = new KillPoint(false, graph.steps.get(0).name());
      runProcess(graph, directory, first, Duration.ZERO, "unobstructed", seen);
    } catch (IOException | UncheckedIOException e) {
      add(CrashCase.NONE, "no kill", List.of(unusable(e)));
    }
    return seen.stream().anyMatch(Observation.Received.class::isInstance);
  }

  /**
   * Makes one run.
   *
   * @param watch how long to look, after the kill, for an engine that survived it
   */
  private void runOnce(@Nullable KillPoint kill, Duration watch) {
    CrashCase crashCase = kill == null ? CrashCase.NONE : kill.crashCase();
    String words = kill == null ? "no kill" : "kill at " + kill;
    StepGraph graph = evidence.graph;
    List<Observation> seen = new ArrayList<>();
    try (WorkDirectory directory = new WorkDirectory(graph)) {
      directory.prepare(evidence.seed, settings.parameters);
      if (runProcess(graph, directory, kill, watch, crashCase.label() + ".1", seen)) {
        runProcess(graph, directory, null, Duration.ZERO, crashCase.label() + ".2", seen);
        noteUnanswered(directory.records(), seen);
      }
    } catch (IOException | UncheckedIOException e) {
      seen.add(unusable(e));
    } catch (CancellationException e) {
      if (ScenarioResult.causeOf(graph, seen) == ScenarioResult.Cause.WORKFLOW_FAULT) {
        add(crashCase, words, seen);
      }
      throw e;
    }
    add(crashCase, words, seen);
  }

  private static Observation unusable(Exception e) {
    return new Observation.Spoiled("the workflow's directory cannot be used: " + e);
  }

  private void add(CrashCase crashCase, String words, List<Observation> seen) {
    ScenarioResult.Cause found = ScenarioResult.causeOf(evidence.graph, seen);
    if (found.compareTo(cause) > 0) {
      cause = found;
      lastOutput = lastLines;
    }
    evidence.add(crashCase, () -> words, seen);
  }

  /** Shows a survivor that was too slow for the watch, or that waited for its client's return. */
  private void noteUnanswered(Records disk, List<Observation> seen) {
    StepGraph graph = evidence.graph;
    for (int number = 0; number < graph.steps.size(); number++) {
      String step = graph.steps.get(number).name();
      if (disk.hasCheckpoint(number)
          && !graph.wasPerformed(number)
          && !seen.contains(new Observation.Answered(step))) {
        seen.add(
            new Observation.Untested(
                "'%s' has a checkpoint and was never answered: either the engine took it for done, or %s"
                    .formatted(step, OUTSIDE)));
        return;
      }
    }
  }

  /** Serves one life, and says whether the kill ended it. */
  private boolean runProcess(
      StepGraph graph,
      WorkDirectory directory,
      @Nullable KillPoint kill,
      Duration watch,
      String name,
      List<Observation> seen)
      throws IOException {
    seen.add(new Observation.Started(directory.records()));
    ChildProcess child =
        Command.of(settings.command)
            .with(DIRECTORY_VARIABLE, directory.root.toString())
            .keeping(OUTPUT_LIMIT)
            .start();
    try (child) {
      ProcessRun life = new ProcessRun(graph, directory, child, settings.timeout, seen);
      boolean killed = life.serve(kill, settings.stop);
      if (killed && !watch.isZero() && life.goesOnWithin(watch, settings.stop)) {
        survived = true;
        seen.add(new Observation.Untested("the workflow went on after the kill, so " + OUTSIDE));
        return false;
      }
      return killed;
    } finally {
      keep(name + ".stdout", child.stdout());
      keep(name + ".stderr", child.stderr());
      lastLines =
          (child.stderr().total() > 0 ? child.stderr() : child.stdout()).lastLines(LAST_LINES);
    }
  }

  private void keep(String name, CapturedOutput output) {
    if (output.total() > 0) {
      settings.output.accept(evidence.stem() + "/" + name.replace(':', '-'), output.bytes());
    }
  }
}
