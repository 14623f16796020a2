package dev.orrery.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.evaluate.Evaluation;
import dev.orrery.suites.internal.process.ChildProcess;
import dev.orrery.suites.internal.process.Command;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;

/** Crash points a second on one worker: the simulated {@code workflow}, and its Python twin. */
public final class EvaluateBenchmark {
  private static final int WARM_UP = 12;
  private static final int ROUNDS = 6;

  private record Rate(double points, double runs, double pointsByCpu) {}

  private EvaluateBenchmark() {}

  /**
   * Takes the real program's command. By default it is that of the example, from the project's
   * root.
   */
  public static void main(String[] args) {
    List<String> command =
        args.length > 0 ? List.of(args) : List.of(python(), "examples/workflow.py");
    Evaluation sweep = Evaluation.named("workflow").workers(1);
    measure(sweep, WARM_UP);
    Rate twice = measure(sweep, ROUNDS);
    Rate once = measure(sweep.withoutSecondCrash().seeds(10), ROUNDS);
    Rate real = measure(Evaluation.named("workflow").workers(1).command(command), 1);
    row("evaluate workflow: crash points a second, with those in recoveries", twice);
    row("evaluate workflow: crash points a second, first crashes only", once);
    Rows.print(
        "evaluate workflow, real processes: kill points a second",
        "",
        "%.1f; the simulation is %,.0f times faster",
        real.points,
        twice.points / real.points);
  }

  /** The interpreter itself. A version manager's wrapper would flatter the simulation. */
  private static String python() {
    try (ChildProcess child =
        Command.of("python3", "-c", "import sys; print(sys.executable)").start()) {
      child.await(Duration.ofMinutes(1));
      child.kill();
      return child.stdout().text().strip();
    }
  }

  /** Points at which a crash leaves the same share their runs: one crash, and each power loss. */
  private static Rate measure(Evaluation evaluation, int rounds) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long cpu = system.getProcessCpuTime();
    long start = System.nanoTime();
    long points = 0;
    long runs = 0;
    for (int round = 0; round < rounds; round++) {
      Result result = evaluation.run();
      if (result.verdict() != Verdict.PASSED) {
        throw new IllegalStateException(result.text());
      }
      points += result.figure("points");
      runs += result.figure("runs");
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Rate(
        points / seconds, runs / seconds, points * 1e9 / (system.getProcessCpuTime() - cpu));
  }

  private static void row(String what, Rate rate) {
    Rows.print(
        what,
        "5,000",
        "%,.0f, in %,.0f runs (%,.0f by the JVM's CPU time)",
        rate.points,
        rate.runs,
        rate.pointsByCpu);
  }
}
