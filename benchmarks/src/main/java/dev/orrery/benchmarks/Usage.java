package dev.orrery.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a whole process used and printed, by GNU {@code time}. */
record Usage(double cpuSeconds, double seconds, long residentBytes, String output) {
  /** The launcher of this checkout. */
  static final Path LAUNCHER =
      Path.of(System.getProperty("orrery.root", "."), "orrery").toAbsolutePath();

  private static final Pattern VERDICT = Pattern.compile("\"verdict\":\"(violated|inconclusive)\"");

  /** Runs a command in a folder that it may fill. It must succeed, or else reach a verdict. */
  static Usage of(Path directory, String javaOptions, String... command)
      throws IOException, InterruptedException {
    List<String> timed = new ArrayList<>(List.of("time", "-o", "usage", "-f", "%U %S %e %M"));
    timed.addAll(List.of(command));
    ProcessBuilder builder =
        new ProcessBuilder(timed).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("ORRERY_JAVA_OPTS", javaOptions);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0 && !VERDICT.matcher(output).find()) {
      throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
    }
    double[] usage =
        Stream.of(Files.readAllLines(directory.resolve("usage")).getLast().split(" "))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Usage(usage[0] + usage[1], usage[2], ((long) usage[3]) * 1024, output);
  }

  /** Runs a launcher with arguments that are separated by spaces. */
  static Usage launch(Path launcher, Path directory, String javaOptions, String arguments)
      throws IOException, InterruptedException {
    Stream<String> words =
        Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments.split(" ")));
    return of(directory, javaOptions, words.toArray(String[]::new));
  }

  /** Deletes a folder in which commands have run. */
  static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  /** A whole number in the JSON that was printed. */
  long figure(String name) {
    return Long.parseLong(find('"' + name + "\":(\\d+)"));
  }

  /** The first group of a pattern in the output. */
  String find(String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(output);
    if (!found.find()) {
      throw new IllegalStateException("expected " + pattern + " in:\n" + output);
    }
    return found.group(1);
  }
}
