package dev.orrery.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Two-phase commit under {@code orrery explore} and under SPIN, each as a whole process. It needs
 * {@code spin}, {@code gcc} and GNU {@code time}. The argument is the number of participants, by
 * default 9.
 */
public final class ExploreBenchmark {
  private record Usage(double cpuSeconds, double seconds, long residentBytes, String output) {}

  private final Path directory;
  private final Path launcher =
      Path.of(System.getProperty("orrery.root", "."), "orrery").toAbsolutePath();

  private ExploreBenchmark(Path directory) {
    this.directory = directory;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("orrery-spin");
    try {
      new ExploreBenchmark(directory).compare(args.length > 0 ? Integer.parseInt(args[0]) : 9);
    } finally {
      try (Stream<Path> files = Files.list(directory)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(directory);
    }
  }

  private void compare(int n) throws IOException, InterruptedException {
    explore(2, "dfs", 1, "");
    Usage spin = spin(n);
    Rows.print(
        "SPIN, n = " + n,
        "baseline",
        "%.1f s of CPU, %.0f bytes a state",
        spin.cpuSeconds,
        bytesPerState(spin, n));
    for (String order : List.of("dfs", "bfs")) {
      Usage one = explore(n, order, 1, "");
      Usage two = explore(n, order, 2, "");
      String what = "explore, n = " + n + ", " + order;
      Rows.print(
          what + ": CPU time",
          "at most 0.5 of SPIN's",
          "%.1f s, %.2f of SPIN's",
          one.cpuSeconds,
          one.cpuSeconds / spin.cpuSeconds);
      Rows.print(
          what + ": resident bytes a state",
          order.equals("dfs") ? "at most 24" : "at most 48",
          "%.1f",
          bytesPerState(one, n));
      Rows.print(
          what + ": two workers against one", "at least 1.6", "%.2f", one.seconds / two.seconds);
    }
    Usage large = explore(n + 1, "bfs", 2, "-Xmx4g");
    Rows.print(
        "explore, n = " + (n + 1) + ", bfs, in a 4 GB heap",
        "finishes",
        "%,d states in %.0f s",
        states(n + 1),
        large.seconds);
  }

  private Usage spin(int n) throws IOException, InterruptedException {
    try (InputStream model = ExploreBenchmark.class.getResourceAsStream("/two-phase-commit.pml")) {
      Files.copy(requireNonNull(model), directory.resolve("model.pml"));
    }
    run("", "spin", "-DN=" + n, "-a", "model.pml");
    run("", "gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c");
    return counting(states(n) + " states, stored", run("", "./pan", "-w25"));
  }

  private Usage explore(int n, String order, int workers, String javaOptions)
      throws IOException, InterruptedException {
    String arguments =
        "explore two-phase-commit --json --set n="
            + n
            + " --order "
            + order
            + " --workers "
            + workers;
    String[] command =
        Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments.split(" ")))
            .toArray(String[]::new);
    return counting("\"states\":" + states(n) + ",", run(javaOptions, command));
  }

  /** SPIN prints large counts with eight digits, which is all of them up to n = 10. */
  private static Usage counting(String expected, Usage usage) {
    if (!usage.output.contains(expected)) {
      throw new IllegalStateException("expected " + expected + " in:\n" + usage.output);
    }
    return usage;
  }

  private Usage run(String javaOptions, String... command)
      throws IOException, InterruptedException {
    List<String> timed = new ArrayList<>(List.of("time", "-o", "usage", "-f", "%U %S %e %M"));
    timed.addAll(List.of(command));
    ProcessBuilder builder =
        new ProcessBuilder(timed).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("ORRERY_JAVA_OPTS", javaOptions);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
    }
    double[] usage =
        Stream.of(Files.readString(directory.resolve("usage")).strip().split(" "))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Usage(usage[0] + usage[1], usage[2], ((long) usage[3]) * 1024, output);
  }

  private static long states(int n) {
    return (long) (Math.pow(6, n) + Math.pow(4, n) + Math.pow(2, n));
  }

  private static double bytesPerState(Usage usage, int n) {
    return (double) usage.residentBytes / states(n);
  }
}
