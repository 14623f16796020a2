package dev.orrery.cases.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Starts this source-file program again in a new folder, with {@code child} and a job as its
 * arguments.
 */
final class Children {
  private final Path folder = Files.createTempDirectory("children").toRealPath();

  Children() throws IOException {}

  void run(String job) throws IOException, InterruptedException {
    run(job, List.of());
  }

  /**
   * Has {@code strace} send SIGKILL as the child begins a system call on a file for the nth time.
   */
  void kill(String job, String call, String file, int nth)
      throws IOException, InterruptedException {
    String injection = "inject=%s:signal=KILL:when=%d".formatted(call, nth);
    run(
        job,
        List.of(
            "strace", "-f", "-o", "calls", "-P", folder.resolve(file).toString(), "-e", injection));
  }

  private void run(String job, List<String> wrapper) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Path.of(System.getProperty("jdk.launcher.sourcefile")).toAbsolutePath().toString(),
            "child",
            job));
    Process child = new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start();
    if (!child.waitFor(30, TimeUnit.SECONDS)) {
      System.out.println("'" + job + "' has not ended after 30 s");
      child.descendants().forEach(ProcessHandle::destroyForcibly);
      child.destroyForcibly().waitFor();
    }
  }
}
