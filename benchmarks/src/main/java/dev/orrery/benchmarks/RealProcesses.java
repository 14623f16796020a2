package dev.orrery.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.orrery.internal.exec.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The JVMs of a test on real processes, and their folder. Closing ends them and deletes it. */
final class RealProcesses implements AutoCloseable {
  final Path folder = Files.createTempDirectory("orrery-real");
  private final String classPath;
  private final List<Process> started = new ArrayList<>();

  RealProcesses(List<Path> jars, List<String> more) throws IOException {
    classPath =
        Stream.concat(jars.stream().map(Path::toString), more.stream())
            .collect(joining(File.pathSeparator));
  }

  /** Starts a JVM with these options, main class and arguments. */
  Process java(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(ChildJvm.java(), "-Djava.io.tmpdir=" + folder, "-cp", classPath));
    command.addAll(List.of(arguments));
    try {
      started.add(
          new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
      return started.getLast();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() throws IOException {
    started.forEach(process -> process.destroyForcibly().onExit().join());
    Usage.delete(folder);
  }
}
