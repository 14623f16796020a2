package dev.orrery.benchmarks;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * Thread switches, a MicroRaft test, start-up and memory. The argument is the number of MicroRaft
 * runs.
 */
final class HostBenchmark {
  private static final String FIRST_RUN = "first-run";
  private static final int SIMULATED_PASSES = 1_000_000;
  private static final int REAL_PASSES = 50_000;

  /** Whose turn it is, of two threads. */
  private static final class Baton {
    private volatile int passes;

    static void pass(int times) throws InterruptedException {
      Baton baton = new Baton();
      Thread first = Thread.currentThread();
      Thread second = Thread.ofPlatform().start(() -> baton.run(1, times, first));
      baton.run(0, times, second);
      second.join();
    }

    private void run(int firstTurn, int times, Thread other) {
      for (int turn = firstTurn; turn < times; turn += 2) {
        while (passes != turn) {
          LockSupport.park();
        }
        passes = turn + 1;
        LockSupport.unpark(other);
      }
    }
  }

  private HostBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Hosts.enter(HostBenchmark.class, arguments);
    if (List.of(arguments).contains(FIRST_RUN)) {
      Result result =
          Simulation.of(Subject.of("first", world -> world.host("a", () -> Thread.sleep(1))))
              .runs(1)
              .run();
      System.exit(result.verdict() == Verdict.PASSED ? 0 : 1);
    }
    startUp();
    switches();
    microRaft(arguments.length == 0 ? 10_000 : Integer.parseInt(arguments[0]));
    System.exit(0);
  }

  private static void startUp() throws IOException, InterruptedException {
    long start = System.nanoTime();
    if (Hosts.runInNewJvm(HostBenchmark.class, FIRST_RUN) != 0) {
      throw new IllegalStateException("the first run failed");
    }
    Hosts.printRow(
        "A new JVM's first run of a host, with the cache built",
        "3 s",
        Hosts.secondsSince(start),
        "s");
  }

  private static void switches() throws InterruptedException {
    SystemDefinition passing = Hosts.toItsEnd(() -> Baton.pass(SIMULATED_PASSES));
    Hosts.play(passing, 0);
    double simulated = SIMULATED_PASSES / Hosts.medianMillis(passing, 1, 5) * 1e3;
    long start = System.nanoTime();
    Baton.pass(REAL_PASSES);
    double real = REAL_PASSES / Hosts.secondsSince(start);
    Hosts.printRow("Thread switches in a host", "2,000,000 a second", simulated, "a second");
    Hosts.printRow("The same on real threads", "", real, "a second");
    Hosts.printRow("Their ratio", "20 times", simulated / real, "times");
  }

  private static void microRaft(int runs) throws InterruptedException, ExecutionException {
    // In real time the test mostly sleeps, so it can run meanwhile.
    FutureTask<Double> realSeconds =
        new FutureTask<>(
            () -> {
              long start = System.nanoTime();
              HostRaftTrial.run();
              return Hosts.secondsSince(start);
            });
    Thread.ofPlatform().start(realSeconds);
    SystemDefinition test = Hosts.toItsEnd(HostRaftTrial::run);
    Hosts.medianMillis(test, 0, runs / 10);
    double early = megabytesKept();
    double millis = Hosts.medianMillis(test, runs / 10, runs - runs / 10);
    double late = megabytesKept();
    double real = realSeconds.get();
    Hosts.printRow("MicroRaft: 3 nodes, 200 writes, a leader crash", "10 ms", millis, "ms");
    Hosts.printRow("The same test in real time", "", real, "s");
    Hosts.printRow("Their ratio", "", real * 1e3 / millis, "times");
    Hosts.printRow(
        "Heap and class memory kept after " + runs / 10 + " of those runs", "", early, "MB");
    Hosts.printRow("After " + runs, "bounded", late, "MB");
  }

  private static double megabytesKept() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return (memory.getHeapMemoryUsage().getUsed() + memory.getNonHeapMemoryUsage().getUsed()) / 1e6;
  }
}
