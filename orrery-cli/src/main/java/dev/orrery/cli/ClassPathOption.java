package dev.orrery.cli;

import dev.orrery.BadInputException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option {@code --classpath}. */
final class ClassPathOption {
  @Option(
      names = {"--classpath", "-cp"},
      paramLabel = "PATH",
      description = "Jars and folders with your own classes.")
  String classpath = "";

  private boolean loaded;

  /** What a replay needs on its command line. */
  List<String> replayOptions() {
    return classpath.isEmpty() ? List.of() : List.of("--classpath", classpath);
  }

  /** Puts a jar or a folder first, unless it is there already. Call it before {@link #load}. */
  void include(String entry) {
    if (!List.of(classpath.split(File.pathSeparator, -1)).contains(entry)) {
      classpath = classpath.isEmpty() ? entry : entry + File.pathSeparator + classpath;
    }
  }

  /** Makes the user's classes visible to this thread, and to those that it starts. */
  void load() {
    if (!loaded && !classpath.isEmpty()) {
      loaded = true;
      URL[] places =
          Stream.of(classpath.split(File.pathSeparator, -1))
              .filter(part -> !part.isEmpty())
              .flatMap(ClassPathOption::expand)
              .map(ClassPathOption::url)
              .toArray(URL[]::new);
      ClassLoader loader = new URLClassLoader(places, Main.class.getClassLoader());
      loader.setDefaultAssertionStatus(true);
      Thread.currentThread().setContextClassLoader(loader);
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
