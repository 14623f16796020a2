package dev.orrery.internal.result;

import dev.orrery.Seeds;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A group of a result's figures, as a record. The names of its components are the names that {@code
 * --json} prints, and so a contract; a component that is null is left out. Code asks an {@link
 * Outcome} for a group by its class.
 */
public sealed interface Figures
    permits SearchFigures,
        SweepFigures,
        ExplorationFigures,
        CheckFigures,
        SuiteFigures,
        EvaluationFigures,
        Figures.SystemName,
        Figures.Label,
        Figures.File,
        Figures.Scenario,
        Figures.Seed,
        Figures.Seconds,
        Figures.Hash,
        Figures.Length,
        Figures.Blocked,
        Figures.Diverged,
        Figures.Unsaved {
  /** The group of a class, if it is among these. */
  static <T extends Figures> Optional<T> find(List<Figures> figures, Class<T> type) {
    return figures.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** The name that finds the system again. */
  record SystemName(String system) implements Figures {}

  /** What JUnit calls an invocation of a test, such as by its arguments. */
  record Label(@Nullable String label) implements Figures {}

  /** The file or folder that was checked or replayed. */
  record File(String file) implements Figures {}

  /** The name under which a scenario was asked for. */
  record Scenario(String scenario) implements Figures {}

  /** A seed, as the user would type it. */
  record Seed(String seed) implements Figures {
    public static Seed of(long seed) {
      return new Seed(Seeds.format(seed));
    }
  }

  /** The real time taken. */
  record Seconds(double seconds) implements Figures {
    /** Since a reading of {@link System#nanoTime()}. */
    public static Seconds since(long start) {
      return new Seconds(Results.secondsSince(start));
    }
  }

  /** The hash of a violation's trace, or else of all runs or states. */
  record Hash(String hash) implements Figures {}

  /** The length of the run that is shown. */
  record Length(long steps) implements Figures {}

  /** The step at which a replay could not go on. */
  record Blocked(long blockedAt) implements Figures {}

  /** The first step that a lenient replay had to skip. */
  record Diverged(long divergedAt) implements Figures {}

  /** Why a file that was asked for could not be written. */
  record Unsaved(String unsaved) implements Figures {}
}
