package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.internal.input.Words;
import dev.orrery.internal.launch.Launch;
import dev.orrery.run.Catalog;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options {@code --set} and {@code --classpath}, and finding a system by name. */
final class SystemOptions {
  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Set a parameter of the system. Repeatable.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = {"--classpath", "-cp"},
      paramLabel = "PATH",
      description = "Jars and folders with your own classes.")
  String classpath = "";

  private boolean loaded;

  Subject subject(String name) {
    loadClasses();
    Subject subject = new Subject(name, Catalog.find(name), parameters());
    Launch.requireFittingJvm(subject);
    return subject;
  }

  /** Looks at a system as {@link #subject} does, and leaves bad input for that to report. */
  void probe(String name) {
    try {
      subject(name);
    } catch (BadInputException _) {
      // It is reported in its turn.
    }
  }

  Map<String, String> parameters() {
    return Words.settings(settings);
  }

  /** What a replay of this system needs on its command line. */
  List<String> replayOptions() {
    return classpath.isEmpty() ? List.of() : List.of("--classpath", classpath);
  }

  void loadClasses() {
    if (!loaded) {
      loaded = true;
      loadClasses(classpath);
    }
  }

  /** Makes the user's classes visible to this thread, and to those that it starts. */
  static void loadClasses(String classpath) {
    if (!classpath.isEmpty()) {
      URL[] places =
          Stream.of(classpath.split(File.pathSeparator, -1))
              .filter(part -> !part.isEmpty())
              .flatMap(SystemOptions::expand)
              .map(SystemOptions::url)
              .toArray(URL[]::new);
      Thread.currentThread()
          .setContextClassLoader(new URLClassLoader(places, Main.class.getClassLoader()));
    }
  }

  /** As for {@code java}, {@code lib/*} means every jar in {@code lib}. */
  private static Stream<Path> expand(String part) {
    boolean wildcard = part.endsWith("*");
    Path path = Path.of(wildcard ? part.substring(0, part.length() - 1) : part).toAbsolutePath();
    if (!Files.exists(path)) {
      throw new BadInputException("--classpath: " + part + " does not exist");
    } else if (!wildcard) {
      return Stream.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList().stream();
    } catch (IOException e) {
      throw new BadInputException("--classpath: " + part + " cannot be listed (" + e + ")", e);
    }
  }

  private static URL url(Path path) {
    try {
      return path.toUri().toURL();
    } catch (IOException e) {
      throw new BadInputException("--classpath: " + path + " cannot be used (" + e + ")", e);
    }
  }
}
