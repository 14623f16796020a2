package dev.orrery.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Whole commands on one worker, in turns with the same commands of the first release. Each figure
 * is the least CPU time of several rounds. The release is built from the history into {@code
 * benchmarks/target/release}, unless the argument names a checkout of it.
 */
public final class ReleaseBenchmark {
  private static final String RELEASE = "9be4a85";

  /**
   * @param figure the JSON field that measures its work, which both versions must agree on
   */
  private record Workload(
      String name, String arguments, String figure, int rounds, String target) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "a short simulate from a cold JVM",
              "simulate lease --set clock=monotonic --runs 100 --seed 1",
              "events",
              5,
              "2 times"),
          new Workload(
              "simulate raft --runs 4000",
              "simulate raft --runs 4000 --seed 1",
              "events",
              2,
              "2 times"),
          new Workload(
              "explore routes --set topology=drain",
              "explore routes --set topology=drain",
              "states",
              3,
              "5 times"),
          new Workload(
              "explore routes, 5,000 walks",
              "explore routes --set topology=loop --walks 5000 --seed 1",
              "events",
              2,
              "no slower"),
          new Workload(
              "explore paxos with symmetry",
              "explore paxos --set retries=1 --symmetry",
              "states",
              2,
              "no slower"));

  private ReleaseBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path release =
        (args.length > 0 ? Path.of(args[0]) : checkOut()).resolve("orrery").toAbsolutePath();
    Path directory = Files.createTempDirectory("orrery-release");
    try {
      // A launcher builds what it lacks.
      Usage.launch(release, directory, "", "--version");
      Usage.launch(Usage.LAUNCHER, directory, "", "--version");
      for (Workload workload : WORKLOADS) {
        compare(workload, release, directory);
      }
      ReleaseHosts hosts = new ReleaseHosts(release, directory);
      hosts.compareShrinking("Curator", "curator-latch --set version=5.6.0");
      hosts.compareShrinking("ZooKeeper", "zookeeper --set version=3.9.3");
      hosts.compareWarmRuns();
    } finally {
      Usage.delete(directory);
    }
  }

  private static Path checkOut() throws IOException, InterruptedException {
    Path root = Usage.LAUNCHER.resolveSibling(".");
    Path folder = root.resolve("benchmarks/target/release");
    if (!Files.exists(folder.resolve("orrery"))) {
      Files.createDirectories(folder);
      Usage.of(
          folder,
          "",
          "git",
          "-C",
          root.toString(),
          "archive",
          "-o",
          folder.resolve("sources.tar").toString(),
          RELEASE);
      Usage.of(folder, "", "tar", "-xf", "sources.tar");
    }
    return folder;
  }

  private static void compare(Workload workload, Path release, Path directory)
      throws IOException, InterruptedException {
    String arguments = workload.arguments + " --workers 1 --json";
    double before = Double.MAX_VALUE;
    double now = Double.MAX_VALUE;
    for (int round = 0; round < workload.rounds; round++) {
      Usage old = Usage.launch(release, directory, "", arguments);
      Usage own = Usage.launch(Usage.LAUNCHER, directory, "", arguments);
      if (old.figure(workload.figure) != own.figure(workload.figure)) {
        throw new IllegalStateException(
            "the two did different work:\n" + old.output() + own.output());
      }
      before = Math.min(before, old.cpuSeconds());
      now = Math.min(now, own.cpuSeconds());
    }
    Rows.print(
        workload.name,
        workload.target,
        "%.1f s of CPU against %.1f s, %.2f times as fast",
        now,
        before,
        before / now);
  }
}
