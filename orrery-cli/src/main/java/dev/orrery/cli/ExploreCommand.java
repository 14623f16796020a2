package dev.orrery.cli;

import dev.orrery.Result;
import dev.orrery.run.Exploration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "explore",
    description = "Try every order of events within a system's bounds, or take random walks.")
final class ExploreCommand implements Callable<Integer> {
  enum Order {
    BFS,
    DFS
  }

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "The most steps from the start; for walks 150 by default.")
  @Nullable Integer depth;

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

  @Mixin SearchOptions search = new SearchOptions();
  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    Exploration exploration = Exploration.of(system.subject(search.name));
    Optional.ofNullable(depth).ifPresent(exploration::depth);
    Optional.ofNullable(walks).ifPresent(exploration::walks);
    if (order == Order.DFS) {
      exploration.depthFirst();
    }
    if (symmetry) {
      exploration.withSymmetry();
    }
    if (safetyOnly) {
      exploration.safetyOnly();
    }
    String seed = search.prepare(exploration, output);
    output.remark(
        walks == null
            ? "exploring " + search.name
            : "walking through " + search.name + " with seed " + seed);
    Result result = exploration.run();
    output.save(
        result,
        search.name + "-" + (walks == null ? "explored" : seed),
        system.classPath.replayOptions());
    output.saveLogs(result);
    return output.status();
  }
}
