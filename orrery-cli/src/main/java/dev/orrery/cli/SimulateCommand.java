package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.internal.show.Results;
import dev.orrery.run.ClockSweep;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "simulate",
    description = "Search a system at random, and shrink the first failure.")
final class SimulateCommand implements Callable<Integer> {
  private static final Pattern SHARD = Pattern.compile("([0-9]{1,9})/([0-9]{1,9})");

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = CompletionCommand.Systems.class,
      description = "A name from 'orrery list', a class, or Class#method.")
  String name = "";

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Up to 16 hex digits. Fresh by default.")
  @Nullable String seed;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How many runs; 1,000 unless --time is given.")
  @Nullable Long runs;

  @Option(names = "--time", paramLabel = "30s", description = "How long to search.")
  @Nullable Duration time;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many threads; by default one per core.")
  @Nullable Integer workers;

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Make only part I of N of the runs, from 1.")
  @Nullable String shard;

  @Option(names = "--no-shrink", description = "Report a failure as it was found.")
  boolean noShrink;

  @ArgGroup(exclusive = false, heading = "Crash sweep:%n")
  @Nullable CrashSweepOptions crashSweep;

  @Option(
      names = "--keep-going",
      description =
          "Go on after a failure, and keep the smallest trace of each cause. Workers are then JVMs,"
              + " which may crash or hang. After a kill, the same command resumes.")
  boolean keepGoing;

  @Option(
      names = "--regressions",
      paramLabel = "PATH",
      description = "A trace, or a folder of them, to replay first. Repeatable.")
  List<Path> regressions = new ArrayList<>();

  @ArgGroup(exclusive = false, heading = "Clock sweep:%n")
  @Nullable ClockSweepOptions clockSweep;

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    if ((crashSweep != null || clockSweep != null)
        && (runs != null || shard != null || keepGoing || !regressions.isEmpty())) {
      throw new BadInputException(
          "a sweep makes a run for each of its points, and takes no --runs, --shard,"
              + " --keep-going or --regressions");
    } else if (crashSweep != null && clockSweep != null) {
      throw new BadInputException("give --crash-sweep or --clock-sweep, and not both");
    } else if (crashSweep != null) {
      return sweep(crashSweep.sweepOf(system.subject(name)));
    } else if (clockSweep != null) {
      return sweep(clockSweep.sweepOf(system.subject(name)));
    }
    Simulation simulation = Simulation.of(system.subject(name));
    Optional.ofNullable(seed).map(Seeds::parse).ifPresent(simulation::seed);
    Optional.ofNullable(runs).ifPresent(simulation::runs);
    Optional.ofNullable(time).ifPresent(simulation::time);
    Optional.ofNullable(workers).ifPresent(simulation::workers);
    Optional.ofNullable(shard).ifPresent(text -> shard(simulation, text));
    if (noShrink) {
      simulation.withoutShrinking();
    }
    if (keepGoing) {
      simulation.keepGoing().inWorkerJvms();
    }
    if (keepGoing || shard != null || output.directory != null) {
      simulation.keepIn(output.folder());
    }
    output.prepare();
    String shown = Seeds.format(simulation.seed());
    output.remark("simulating " + name + " with seed " + shown);
    Consumer<Result> save =
        result -> output.save(result, Results.stem(name, result), system.replayOptions());
    simulation.regressions(regressions).onFailure(save).onRemark(output::remark);
    Result last = simulation.stopWhen(Interruption.signal()).onProgress(output::progress).run();
    save.accept(last);
    output.saveLogs(last);
    return output.status();
  }

  private int sweep(CrashSweep sweep) {
    Optional.ofNullable(seed).map(Seeds::parse).ifPresent(sweep::seed);
    Optional.ofNullable(time).ifPresent(sweep::time);
    Optional.ofNullable(workers).ifPresent(sweep::workers);
    if (noShrink) {
      sweep.withoutShrinking();
    }
    output.prepare();
    String shown = Seeds.format(sweep.seed());
    output.remark("sweeping the crash points of " + name + " with seed " + shown);
    Result result = sweep.stopWhen(Interruption.signal()).onProgress(output::progress).run();
    output.save(result, name + "-crash-" + shown, system.replayOptions());
    return output.status();
  }

  private int sweep(ClockSweep sweep) {
    Optional.ofNullable(seed).map(Seeds::parse).ifPresent(sweep::seed);
    Optional.ofNullable(time).ifPresent(sweep::time);
    Optional.ofNullable(workers).ifPresent(sweep::workers);
    if (noShrink) {
      sweep.withoutShrinking();
    }
    output.prepare();
    String shown = Seeds.format(sweep.seed());
    output.remark("sweeping the clocks of " + name + " with seed " + shown);
    Result result = sweep.stopWhen(Interruption.signal()).onProgress(output::progress).run();
    output.save(result, name + "-clock-" + shown, system.replayOptions());
    return output.status();
  }

  private void shard(Simulation simulation, String text) {
    Matcher parts = SHARD.matcher(text.strip());
    if (!parts.matches()) {
      throw new BadInputException("--shard takes I/N, such as 1/4, not '" + text + "'");
    } else if (seed == null) {
      throw new BadInputException(
          "--shard needs --seed, so that every shard is part of one campaign");
    }
    simulation.shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }
}
