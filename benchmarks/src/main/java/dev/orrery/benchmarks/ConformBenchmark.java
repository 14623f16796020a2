package dev.orrery.benchmarks;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.conform.Conformance;
import dev.orrery.suites.conform.Transport;
import java.util.stream.IntStream;

/** The {@code record-store} suite with 10 s leases: in simulation, and against a child process. */
public final class ConformBenchmark {
  private static final int WARM_UP = 500;
  private static final int RUNS = 500;

  private ConformBenchmark() {}

  /** Prints wall times, since waiting is the very cost that a simulation saves. */
  public static void main(String[] args) {
    Conformance simulated = Conformance.named("record-store").with("lease", "10s");
    double first = millis(simulated);
    IntStream.range(0, WARM_UP).forEach(run -> millis(simulated));
    double mean =
        IntStream.range(0, RUNS).mapToDouble(run -> millis(simulated)).average().orElseThrow();
    double real =
        millis(Conformance.named("record-store").with("lease", "10s").over(Transport.STDIO));

    Rows.print("record-store with 10 s leases, over stdio", "", "%,.0f ms", real);
    Rows.print(
        "the same in simulation, warm",
        "1,000 times faster",
        "%.2f ms, %,.0f times faster",
        mean,
        real / mean);
    Rows.print(
        "the same, first run in a JVM", "", "%,.0f ms, %,.0f times faster", first, real / first);
  }

  private static double millis(Conformance conformance) {
    long start = System.nanoTime();
    Result result = conformance.run();
    double millis = (System.nanoTime() - start) / 1e6;
    if (result.verdict() != Verdict.PASSED) {
      throw new IllegalStateException(result.text());
    }
    return millis;
  }
}
