package dev.orrery.benchmarks;

import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.search.random.BlockPlanner;
import dev.orrery.systems.maelstrom.Maelstrom;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs of the example broadcast in Python, on five nodes, at the ten requests a second of
 * Maelstrom's tutorial and at a hundred. Each has 20 s of requests, 10 s of recovery and the final
 * reads.
 */
final class MaelstromBenchmark {
  private static final int WARM_UP = 2;
  private static final int MEASURED = 5;

  private MaelstromBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    for (String rate : arguments.length == 0 ? List.of("10", "100") : List.of(arguments)) {
      Path program =
          Path.of(System.getProperty("orrery.root", "."), "examples/maelstrom/broadcast.py");
      Maelstrom test =
          Maelstrom.of("broadcast", program.toString())
              .with("node-count", "5")
              .with("time-limit", "20")
              .with("rate", rate);
      BlockPlanner planner = new BlockPlanner(test.subject(), false);
      double[] real = new double[MEASURED];
      double[] cpu = new double[MEASURED];
      for (int i = -WARM_UP; i < MEASURED; i++) {
        double cpuBefore = cpuSeconds();
        long before = System.nanoTime();
        Simulator run = planner.run(WARM_UP + i, _ -> {}, _ -> {}).simulator();
        if (run.hasFailed()) {
          throw new IllegalStateException("a run failed: " + run.failure());
        }
        real[Math.max(0, i)] = Hosts.secondsSince(before);
        cpu[Math.max(0, i)] = cpuSeconds() - cpuBefore;
        System.err.printf("%,d steps, %.2f s of CPU%n", run.steps(), cpu[Math.max(0, i)]);
      }
      Rows.print(
          "Maelstrom: broadcast in Python, 5 nodes, 20 s, " + rate + " requests a second",
          rate.equals("10") ? "at most 2 s" : "",
          "%.2f s, %.2f s of CPU",
          Hosts.median(real),
          Hosts.median(cpu));
    }
  }

  /** The CPU time of this process and of its children that have ended, which the hosts are. */
  private static double cpuSeconds() throws IOException {
    return Hosts.cpuSeconds() + Hosts.childSeconds();
  }
}
