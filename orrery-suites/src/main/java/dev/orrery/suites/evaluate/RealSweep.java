package dev.orrery.suites.evaluate;

import dev.orrery.live.internal.Capture;
import dev.orrery.live.internal.Child;
import dev.orrery.live.internal.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one scenario against a real program: with no kill, and then once for each kill point. */
final class RealSweep {
  /**
   * What the user asked for.
   *
   * @param kills the points named; if empty, all that cannot be missed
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

  private final Dossier dossier;
  private final Settings settings;
  private List<String> lastLines = List.of();
  private List<String> lastWords = List.of();
  private boolean violated;

  RealSweep(Dossier dossier, Settings settings) {
    this.dossier = dossier;
    this.settings = settings;
  }

  /** Fills the dossier. */
  void run() {
    play(null);
    List<KillPoint> kills = violated ? List.of() : KillPoint.of(dossier.graph, settings.kills);
    kills.stream().takeWhile(kill -> !dossier.isStuck()).forEach(this::play);
  }

  /** The end of what the program wrote in its first run with a violation. */
  List<String> lastWords() {
    return lastWords;
  }

  private void play(@Nullable KillPoint kill) {
    String crashCase = kill == null ? Dossier.NO_CRASH : kill.crashCase();
    List<Observation> seen = new ArrayList<>();
    try (Workplace place = new Workplace(dossier.graph)) {
      place.prepare(dossier.seed, settings.parameters);
      if (live(place, kill, crashCase + ".1", seen)) {
        live(place, null, crashCase + ".2", seen);
      }
    } catch (IOException | UncheckedIOException e) {
      seen.add(new Observation.Spoiled("the workflow's directory cannot be used: " + e));
    }
    if (!violated && !Judge.of(dossier.graph, seen).violations().isEmpty()) {
      violated = true;
      lastWords = lastLines;
    }
    dossier.add(crashCase, () -> kill == null ? "no kill" : "kill at " + kill, seen);
  }

  private boolean live(
      Workplace place, @Nullable KillPoint kill, String life, List<Observation> seen)
      throws IOException {
    seen.add(new Observation.Started(place.records()));
    Child child =
        Command.of(settings.command)
            .with(DIRECTORY_VARIABLE, place.root.toString())
            .keeping(OUTPUT_LIMIT)
            .start();
    try (child) {
      return new RealLife(dossier.graph, place, child, settings.timeout, seen)
          .serve(kill, settings.stop);
    } finally {
      keep(life + ".stdout", child.stdout());
      keep(life + ".stderr", child.stderr());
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
