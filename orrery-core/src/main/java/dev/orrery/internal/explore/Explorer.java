package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.states.Space;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Watchdog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs an exhaustive search, or a series of walks, from the system's definition to the result. */
public final class Explorer {
  /**
   * What the user asked for.
   *
   * @param nanos the real time allowed
   * @param walks how many random walks, or zero for an exhaustive search
   */
  public record Settings(
      Subject subject,
      int workers,
      OptionalInt depth,
      long nanos,
      boolean depthFirst,
      boolean symmetric,
      boolean safetyOnly,
      boolean shrinks,
      long walks,
      long seed,
      BooleanSupplier interrupted,
      Consumer<String> progress) {}

  private final Settings settings;
  private final long started = System.nanoTime();
  private final Totals totals;

  /** How the system tells its interchangeable nodes apart, once that is known. */
  private @Nullable String asymmetry;

  private Explorer(Settings settings) {
    this.settings = settings;
    this.totals = new Totals(settings);
  }

  public static Result run(Settings settings) {
    try {
      return new Explorer(settings).searchVariants(Variants.of(settings));
    } catch (Watchdog.Hang hang) {
      return Results.withoutTrace(hang.failure, settings.subject.name(), "", Json.object());
    }
  }

  /** Searches each combination in turn, until one has a violation or resources run out. */
  private Result searchVariants(Variants variants) {
    List<Map<String, Integer>> combinations = variants.combinations();
    Result doubtful = null;
    SpaceSearch last = null;
    String cut = null;
    int searched = 0;
    while (searched < combinations.size() && (last == null || last.leavesResources())) {
      Map<String, Integer> values = combinations.get(searched++);
      Launch launch = launch(values);
      if (launch.machine.hasFailed()) {
        return launch.failure(launch.header("explore"), "in the script", Json.object());
      }
      long walks =
          settings.walks - settings.walks / combinations.size() * (combinations.size() - searched);
      SpaceSearch search = search(launch, walks);
      if (last != null) {
        search.space.coverage.addAll(last.space.coverage);
      }
      last = search;
      cut = search.cut(searched < combinations.size()).orElse(cut);
      Result failure =
          search
              .failure(account(search, new Variants(List.of(values), false).describe(1)))
              .orElse(null);
      if (failure != null && failure.verdict() != Verdict.INCONCLUSIVE) {
        return failure;
      }
      doubtful = doubtful == null ? failure : doubtful;
    }
    return doubtful != null
        ? doubtful
        : account(requireNonNull(last), variants.describe(searched))
            .withoutFailure(cut, last.whyLivenessIsNotJudged(), variants.tooMany());
  }

  private Launch launch(Map<String, Integer> values) {
    Map<String, String> parameters = new HashMap<>();
    values.forEach((name, value) -> parameters.put(name, value.toString()));
    Subject subject = settings.subject.with(parameters);
    Launch launch =
        Watchdog.call(
            () ->
                Launch.of(
                    subject, Parameters.Varier.LEAST, Launch.recording(Recorder.Detail.FULL)));
    launch.machine.close();
    return launch;
  }

  /** A search that finds one of its short cuts unsound for this system starts again without it. */
  private SpaceSearch search(Launch launch, long walks) {
    boolean watchesMessages = false;
    while (true) {
      try {
        boolean symmetric = settings.symmetric && asymmetry == null;
        SpaceSearch search =
            new SpaceSearch(
                settings, launch, new Allowance(settings, started), watchesMessages, symmetric);
        search.run(totals, walks);
        return search;
      } catch (Space.MessagesMatter e) {
        watchesMessages = true;
      } catch (Space.NotSymmetric e) {
        asymmetry = e.getMessage();
      }
    }
  }

  private Account account(SpaceSearch search, String varied) {
    ObjectNode figures = totals.figures().put("seconds", Results.secondsSince(started));
    Map<String, String> remarks = new LinkedHashMap<>();
    if (!varied.isEmpty()) {
      remarks.put("varied", varied);
    }
    if (asymmetry != null) {
      remarks.put("symmetry", "not used, since " + asymmetry);
    }
    search.space.symmetryChecked().ifPresent(how -> remarks.put("symmetry", how));
    return new Account(settings, search.space, totals.toString(), figures, remarks);
  }
}
