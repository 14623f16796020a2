package dev.orrery.internal.campaign;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.search.random.EarlyFinding;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.random.FailureExplainer;
import dev.orrery.internal.search.random.PlanGenerator;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.ParticipantRuntime;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Text;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The settings that decide which runs a campaign has.
 *
 * @param keepsGoing whether a block goes on after a run fails
 */
public record CampaignSpec(
    Subject subject, long seed, long runs, boolean keepsGoing, int blockSize, boolean guided) {
  private static final long DEFAULT_RUNS = 1000;
  private static final int GUIDED_BLOCK = 128;

  /** For runs that are slow, or have nothing to learn from each other. */
  private static final int SMALL_BLOCK = 8;

  /** A layout as it is stored, and sent to other JVMs: the system goes by its name. */
  public record Terms(
      String system, Map<String, String> parameters, String seed, long runs, boolean keepsGoing) {
    public Terms {
      requireNonNull(system);
      requireNonNull(seed);
      parameters = new TreeMap<>(parameters);
    }

    /** The layout, given a way to find a system by name. */
    public CampaignSpec spec(Function<String, SystemDefinition> systems) {
      Subject subject = new Subject(system, systems.apply(system), parameters);
      return of(subject, Seeds.parse(seed), runs, keepsGoing);
    }
  }

  public static CampaignSpec of(Subject subject, long seed, long runs, boolean keepsGoing) {
    Declarations declared = Launch.declarations(subject);
    boolean guided = PlanGenerator.hasFaults(declared);
    int blockSize = guided && declared.allCan(Ability.RUN_CHEAPLY) ? GUIDED_BLOCK : SMALL_BLOCK;
    return new CampaignSpec(subject, seed, runs, keepsGoing, blockSize, guided);
  }

  /** The runs of a campaign that was given this limit on them, and perhaps one on time. */
  public static long limit(OptionalLong runs, boolean timed) {
    return runs.orElse(timed ? Long.MAX_VALUE / 2 : DEFAULT_RUNS);
  }

  public Terms terms() {
    return new Terms(subject.name(), subject.parameters(), Seeds.format(seed), runs, keepsGoing);
  }

  /** Whether its participants run only in a JVM that was started for them. */
  public boolean needsOwnJvm() {
    return Launch.declarations(subject).runtimes().stream()
        .anyMatch(ParticipantRuntime::needsOwnJvm);
  }

  long blockOf(long run) {
    return (run - 1) / blockSize;
  }

  long seedOf(long run) {
    return Mix.of(seed, run);
  }

  long firstRunOf(long block) {
    return block * blockSize + 1;
  }

  CampaignSpec upTo(long lastRun) {
    return new CampaignSpec(subject, seed, lastRun, keepsGoing, blockSize, guided);
  }

  FailureExplainer explainer(FailingRun failingRun, boolean shrinks, Worker.Observer observer) {
    return FailureExplainer.ofRandomRun(
        new FailureExplainer.Settings(
            subject,
            origin(failingRun),
            about(failingRun.run()),
            shrinks,
            observer.interrupted(),
            observer.progress(),
            observer.found()),
        failingRun);
  }

  Optional<Result> earlyFinding(FailingRun failingRun) {
    return EarlyFinding.of(subject, failingRun, origin(failingRun), about(failingRun.run()));
  }

  /** What a trace's header says of one of these runs. */
  SortedMap<String, String> about(long run) {
    return new TreeMap<>(Map.of("seed", Seeds.format(seed), "run", Long.toString(run)));
  }

  private String origin(FailingRun failingRun) {
    return "run " + Text.count(failingRun.run()) + ", seed " + Seeds.format(seed);
  }
}
