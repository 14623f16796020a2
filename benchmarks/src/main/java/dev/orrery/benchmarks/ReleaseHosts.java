package dev.orrery.benchmarks;

import java.io.IOException;
import java.nio.file.Path;

/** The rows of {@link ReleaseBenchmark} that are about hosts. */
final class ReleaseHosts {
  private static final int SEEDS = 3;

  /** The CPU time that shrinking took, and the faults that it left, over all seeds. */
  private record Shrunk(double seconds, long faults) {
    Shrunk plus(Shrunk other) {
      return new Shrunk(seconds + other.seconds, faults + other.faults);
    }
  }

  private final Path release;
  private final Path directory;

  ReleaseHosts(Path release, Path directory) {
    this.release = release;
    this.directory = directory;
  }

  /** A seed does not give the same failure in both versions, so several are added up. */
  void compareShrinking(String name, String system) throws IOException, InterruptedException {
    // A launcher builds the case studies, and the cache for hosts, at first use.
    Usage.launch(release, directory, "", "simulate " + system + " --runs 1 --no-shrink --json");
    Usage.launch(
        Usage.LAUNCHER, directory, "", "simulate " + system + " --runs 1 --no-shrink --json");
    Shrunk before = new Shrunk(0, 0);
    Shrunk now = before;
    for (int seed = 1; seed <= SEEDS; seed++) {
      String arguments = "simulate " + system + " --workers 1 --json --seed " + seed;
      before = before.plus(shrink(release, arguments));
      now = now.plus(shrink(Usage.LAUNCHER, arguments));
    }
    Rows.print(
        "shrinking " + name + ", " + SEEDS + " seeds",
        "3 times, to no more faults",
        "%.1f s of CPU against %.1f s, %.2f times as fast; %d faults against %d",
        now.seconds,
        before.seconds,
        before.seconds / now.seconds,
        now.faults,
        before.faults);
  }

  private Shrunk shrink(Path launcher, String arguments) throws IOException, InterruptedException {
    Usage search = Usage.launch(launcher, directory, "", arguments + " --no-shrink");
    Usage whole = Usage.launch(launcher, directory, "", arguments);
    return new Shrunk(whole.cpuSeconds() - search.cpuSeconds(), whole.figure("shrunkFaults"));
  }

  void compareWarmRuns() throws IOException, InterruptedException {
    double before = warmMillis(release);
    double now = warmMillis(Usage.LAUNCHER);
    Rows.print(
        "a warm ZooKeeper run",
        "no slower",
        "%.1f ms against %.1f ms, %.2f times as fast",
        now,
        before,
        before / now);
  }

  private double warmMillis(Path launcher) throws IOException, InterruptedException {
    Usage usage =
        Usage.launch(
            launcher.resolveSibling("benchmarks/run"), directory, "", "HostZooKeeperBenchmark");
    return Double.parseDouble(usage.find("two crashes \\| 100 ms \\| ([\\d.]+) ms"));
  }
}
