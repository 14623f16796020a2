package dev.orrery.jvm.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.spi.Runtimes;
import dev.orrery.internal.util.values.Mix;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds released jars by running the user's own Maven, and remembers where it put them. */
final class Maven {
  private static final String GOAL =
      "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

  private Maven() {}

  /**
   * The jars of some artifacts, each given as {@code group:artifact:version}, and all they need.
   */
  static List<Path> resolve(List<String> artifacts) {
    if (artifacts.isEmpty()) {
      return List.of();
    }
    Path answer =
        Runtimes.cache()
            .resolve("jars")
            .resolve(Mix.hex(Mix.text(artifacts.toString())) + ".v1.txt");
    try {
      if (!Files.exists(answer) || !read(answer).stream().allMatch(Files::exists)) {
        Watchdog.excuse(true);
        fetch(artifacts, answer.toAbsolutePath());
      }
      return read(answer);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot fetch " + String.join(", ", artifacts) + " with mvn: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while fetching " + artifacts, e);
    } finally {
      Watchdog.excuse(false);
    }
  }

  private static List<Path> read(Path answer) throws IOException {
    return Stream.of(Files.readString(answer).strip().split(File.pathSeparator, -1))
        .map(Path::of)
        .toList();
  }

  private static void fetch(List<String> artifacts, Path answer)
      throws IOException, InterruptedException {
    System.err.println("orrery: fetching " + String.join(", ", artifacts));
    Path work =
        Files.createTempDirectory(
            Files.createDirectories(requireNonNull(answer.getParent())), "fetch");
    Path pom = Files.writeString(work.resolve("pom.xml"), pom(artifacts));
    Path result = work.resolve("classpath");
    try {
      ProcessBuilder command =
          new ProcessBuilder(
                  "mvn",
                  "-B",
                  "-q",
                  "-f",
                  pom.toString(),
                  GOAL,
                  "-DincludeScope=runtime",
                  "-Dmdep.outputFile=" + result)
              .directory(work.toFile())
              .redirectErrorStream(true);
      // Maven is done before its optimising compiler would pay.
      command
          .environment()
          .merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, ours) -> ours + " " + own);
      Process maven = command.start();
      maven.getOutputStream().close();
      String said = new String(maven.getInputStream().readAllBytes(), UTF_8);
      if (maven.waitFor() != 0) {
        throw new IOException(
            said.lines().filter(line -> line.contains("ERROR")).findFirst().orElse(said));
      }
      Files.move(result, answer, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      try (Stream<Path> files = Files.walk(work)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private static String pom(List<String> artifacts) {
    StringBuilder dependencies = new StringBuilder();
    for (String artifact : artifacts) {
      dependencies.append(
          "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
              .formatted((Object[]) artifact.split(":", -1)));
    }
    return """
    <project><modelVersion>4.0.0</modelVersion>
      <groupId>dev.orrery</groupId><artifactId>host</artifactId><version>1</version>
      <dependencies>%s</dependencies>
    </project>
    """
        .formatted(dependencies);
  }
}
