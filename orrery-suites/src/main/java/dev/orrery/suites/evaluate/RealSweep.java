package dev.orrery.suites.evaluate;

import dev.orrery.live.internal.Capture;
import dev.orrery.live.internal.Child;
import dev.orrery.live.internal.Command;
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
final class RealSweep {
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

  private final Dossier dossier;
  private final Settings settings;
  private List<String> lastLines = List.of();
  private List<String> lastWords = List.of();
  private Ruling.Cause cause = Ruling.Cause.OK;
  private boolean survived;

  RealSweep(Dossier dossier, Settings settings) {
    this.dossier = dossier;
    this.settings = settings;
  }

  /** Fills the dossier. */
  void run() {
    long started = System.nanoTime();
    play(null, Duration.ZERO);
    // A survivor that took the whole scenario in this time will take one step in it.
    Duration watch =
        Collections.max(List.of(SHORTEST_WATCH, Duration.ofNanos(System.nanoTime() - started)));
    if (cause == Ruling.Cause.WORKFLOW_FAULT) {
      return;
    } else if (cause == Ruling.Cause.OK && !dossier.hasRequest() && !takesAStepUnobstructed()) {
      add(Dossier.NO_CRASH, "no kill", List.of(Observation.Untested.NEVER_RAN));
      return;
    }
    List<KillPoint> kills = KillPoint.of(dossier.graph, settings.kills);
    for (int i = 0; i < kills.size() && !dossier.isStuck() && !survived; i++) {
      // Only a kill at a request is sure to leave a survivor something to do, so all are watched
      // up to the first of those.
      boolean watched = kills.subList(0, i).stream().allMatch(KillPoint::atCheckpoint);
      play(kills.get(i), watched ? watch : Duration.ZERO);
    }
  }

  /** The end of what the program wrote in the first of its worst runs. */
  List<String> lastWords() {
    return lastWords;
  }

  /** A halt that asks for nothing looks just like a command that does not run the workflow. */
  private boolean takesAStepUnobstructed() {
    Graph graph = new Graph(dossier.graph.scenario.unobstructed());
    List<Observation> seen = new ArrayList<>();
    try (Workplace place = new Workplace(graph)) {
      place.prepare(dossier.seed, settings.parameters);
      KillPoint first = new KillPoint(false, graph.steps.get(0).name());
      live(graph, place, first, Duration.ZERO, "unobstructed", seen);
    } catch (IOException | UncheckedIOException e) {
      add(Dossier.NO_CRASH, "no kill", List.of(unusable(e)));
    }
    return seen.stream().anyMatch(Observation.Received.class::isInstance);
  }

  /**
   * Makes one run.
   *
   * @param watch how long to look, after the kill, for an engine that survived it
   */
  private void play(@Nullable KillPoint kill, Duration watch) {
    String crashCase = kill == null ? Dossier.NO_CRASH : kill.crashCase();
    String words = kill == null ? "no kill" : "kill at " + kill;
    Graph graph = dossier.graph;
    List<Observation> seen = new ArrayList<>();
    try (Workplace place = new Workplace(graph)) {
      place.prepare(dossier.seed, settings.parameters);
      if (live(graph, place, kill, watch, crashCase + ".1", seen)) {
        live(graph, place, null, Duration.ZERO, crashCase + ".2", seen);
        noteUnanswered(place.records(), seen);
      }
    } catch (IOException | UncheckedIOException e) {
      seen.add(unusable(e));
    } catch (CancellationException e) {
      if (Ruling.causeOf(graph, seen) == Ruling.Cause.WORKFLOW_FAULT) {
        add(crashCase, words, seen);
      }
      throw e;
    }
    add(crashCase, words, seen);
  }

  private static Observation unusable(Exception e) {
    return new Observation.Spoiled("the workflow's directory cannot be used: " + e);
  }

  private void add(String crashCase, String words, List<Observation> seen) {
    Ruling.Cause found = Ruling.causeOf(dossier.graph, seen);
    if (found.compareTo(cause) > 0) {
      cause = found;
      lastWords = lastLines;
    }
    dossier.add(crashCase, () -> words, seen);
  }

  /** Shows a survivor that was too slow for the watch, or that waited for its client's return. */
  private void noteUnanswered(Records disk, List<Observation> seen) {
    Graph graph = dossier.graph;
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
  private boolean live(
      Graph graph,
      Workplace place,
      @Nullable KillPoint kill,
      Duration watch,
      String name,
      List<Observation> seen)
      throws IOException {
    seen.add(new Observation.Started(place.records()));
    Child child =
        Command.of(settings.command)
            .with(DIRECTORY_VARIABLE, place.root.toString())
            .keeping(OUTPUT_LIMIT)
            .start();
    try (child) {
      RealLife life = new RealLife(graph, place, child, settings.timeout, seen);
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

  private void keep(String name, Capture output) {
    if (output.total() > 0) {
      settings.output.accept(dossier.stem() + "/" + name.replace(':', '-'), output.bytes());
    }
  }
}
