package dev.orrery.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.search.random.BlockPlanner;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.spi.Runtimes;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** What the benchmarks of hosts share. */
final class Hosts {
  private static final int MEASURED = 9;
  private static final double TICKS_PER_SECOND = 100;

  private Hosts() {}

  /** Returns only in a JVM that can run hosts. Any other runs the class in one, and exits. */
  static void enter(Class<?> main, String... arguments) throws IOException, InterruptedException {
    if (!Runtimes.withOwnJvm().canRunHere()) {
      System.exit(runInNewJvm(main, arguments));
    }
    ChildJvm.followParent();
  }

  /** Returns its exit status. */
  static int runInNewJvm(Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    return ChildJvm.forHosts(main, List.of(), List.of(arguments)).inheritIO().start().waitFor();
  }

  /**
   * Runs a scripted system with no trace, as a search does, and returns the thread's CPU time in
   * milliseconds.
   */
  static double play(SystemDefinition script, long seed) {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    Simulator simulator =
        Launch.of(
                Subject.of("benchmark", script),
                Parameters.Varier.LEAST,
                fresh -> fresh.reseed(seed))
            .simulator;
    simulator.close();
    if (simulator.hasFailed()) {
      throw new IllegalStateException("seed " + seed + " failed: " + simulator.failure());
    }
    return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e6;
  }

  /** A script that starts one host and waits for it to exit with status 0. */
  static SystemDefinition toItsEnd(Program.Main main) {
    return world -> {
      NodeRef<Host> host = world.host("host", main);
      world.script().startAll();
      world
          .script()
          .runUntil(
              "it ends", () -> host.exitStatus().equals(OptionalInt.of(0)), Duration.ofHours(1));
    };
  }

  /** The median time of the runs of some seeds. */
  static double medianMillis(SystemDefinition script, int firstSeed, int runs) {
    return median(
        IntStream.range(firstSeed, firstSeed + runs)
            .mapToDouble(seed -> play(script, seed))
            .toArray());
  }

  /** The median CPU time of a random run of a system, after so many others. */
  static double warmSeconds(Subject subject, int warmUp) {
    BlockPlanner planner = new BlockPlanner(subject, false);
    IntStream.range(0, warmUp).forEach(seed -> seconds(planner, 100 + seed));
    return median(IntStream.range(0, MEASURED).mapToDouble(s -> seconds(planner, s)).toArray());
  }

  private static double seconds(BlockPlanner planner, long seed) {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    Simulator run = planner.run(seed, _ -> {}, _ -> {}).simulator();
    if (run.hasFailed()) {
      throw new IllegalStateException("seed " + seed + " failed: " + run.failure());
    }
    double seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e9;
    System.err.printf(
        "seed %d: %,d steps, %.1f s, %.0f s of the process so far%n",
        seed, run.steps(), seconds, cpuSeconds());
    return seconds;
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  /** The CPU time of the whole process, its compilers and collector included. */
  static double cpuSeconds() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
        / 1e9;
  }

  static void printRow(String what, String target, double measured, String unit) {
    Rows.print(what, target, (measured < 100 ? "%.1f " : "%,.0f ") + unit, measured);
  }

  /** The CPU time of the children that have been waited for: {@code cutime} and {@code cstime}. */
  static double childSeconds() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_PER_SECOND;
  }
}
