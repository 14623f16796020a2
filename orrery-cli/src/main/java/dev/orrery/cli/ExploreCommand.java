package dev.orrery.cli;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.run.Exploration;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explore",
    description = "Try every order of events within a system's bounds, or take random walks.")
final class ExploreCommand implements Callable<Integer> {
  enum Order {
    BFS,
    DFS
  }

  @Parameters(
      paramLabel = "NAME",
      description = "A name from 'orrery list', a class, or Class#method.")
  String name = "";

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many threads; by default one per core.")
  @Nullable Integer workers;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "The most steps from the start; for walks 150 by default.")
  @Nullable Integer depth;

  @Option(names = "--time", paramLabel = "30s", description = "How long to search.")
  @Nullable Duration time;

  @Option(
      names = "--order",
      paramLabel = "bfs|dfs",
      description = "Breadth first finds a shortest failure; depth first takes least memory.")
  Order order = Order.BFS;

  @Option(
      names = "--symmetry",
      description =
          "Count states as one if they differ only by a renaming of interchangeable nodes.")
  boolean symmetry;

  @Option(
      names = "--safety-only",
      description = "Leave out the eventually and leads-to properties.")
  boolean safetyOnly;

  @Option(names = "--walks", paramLabel = "N", description = "Take this many random walks instead.")
  @Nullable Long walks;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "The seed of the walks. Fresh by default.")
  @Nullable String seed;

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    Exploration exploration = Exploration.of(system.subject(name));
    Optional.ofNullable(workers).ifPresent(exploration::workers);
    Optional.ofNullable(depth).ifPresent(exploration::depth);
    Optional.ofNullable(time).ifPresent(exploration::time);
    Optional.ofNullable(walks).ifPresent(exploration::walks);
    Optional.ofNullable(seed).map(Seeds::parse).ifPresent(exploration::seed);
    if (order == Order.DFS) {
      exploration.depthFirst();
    }
    if (symmetry) {
      exploration.withSymmetry();
    }
    if (safetyOnly) {
      exploration.safetyOnly();
    }
    output.prepare();
    exploration.stopWhen(Interruption.signal());
    String shown = Seeds.format(exploration.seed());
    output.remark(
        walks == null ? "exploring " + name : "walking through " + name + " with seed " + shown);
    Result result = exploration.onProgress(output::progress).run();
    output.save(result, name + "-" + (walks == null ? "explored" : shown), system.replayOptions());
    return output.status();
  }
}
