package dev.orrery.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Simulation;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Measures the random search: how many runs it takes to find a bug from each of ten seeds, and how
 * far the counterexample shrinks. Neither depends on the machine.
 *
 * <p>Usage: {@code RunsToFind SYSTEM [KEY=VALUE]...}
 */
public final class RunsToFind {
  private static final int SEEDS = 10;
  private static final long MOST_RUNS = 50_000;

  private RunsToFind() {}

  /** Prints a line for each seed, and then the medians. */
  public static void main(String[] args) {
    if (args.length == 0 || Stream.of(args).skip(1).anyMatch(setting -> !setting.contains("="))) {
      System.err.println("usage: RunsToFind SYSTEM [KEY=VALUE]...");
      System.exit(2);
    }
    Subject subject = Subject.of(args[0], Catalog.find(args[0]));
    for (String setting : List.of(args).subList(1, args.length)) {
      String[] parts = setting.split("=", 2);
      subject = subject.with(parts[0], parts[1]);
    }
    List<Long> runs = new ArrayList<>();
    List<Long> steps = new ArrayList<>();
    for (int seed = 1; seed <= SEEDS; seed++) {
      Result result = Simulation.of(subject).seed(seed).runs(MOST_RUNS).run();
      runs.add(result.figure("runs"));
      if (result.verdict() == Verdict.VIOLATED) {
        steps.add(result.figure("steps"));
      }
      System.out.println(result.text().lines().findFirst().orElseThrow());
    }
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    System.out.printf(
        Locale.ROOT,
        "found from %d of %d seeds; runs: %s; shrunk steps: %s; %.0f s of CPU%n",
        steps.size(),
        SEEDS,
        spread(runs),
        spread(steps),
        system.getProcessCpuTime() / 1e9);
  }

  private static String spread(List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    if (sorted.isEmpty()) {
      return "none";
    }
    long median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    return "median " + median + ", most " + sorted.getLast();
  }
}
