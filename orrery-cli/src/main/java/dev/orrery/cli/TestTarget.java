package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.UserClasses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A class or a method that {@code orrery test} is to look at.
 *
 * @param isScanned whether it was found in a jar or a folder, and so may well have no test
 */
record TestTarget(String name, boolean isScanned) {
  /** What an argument stands for. A jar or a folder is added to the class path. */
  static List<TestTarget> of(String argument, ClassPathOption classPath) {
    boolean isPath = argument.endsWith(".jar") || argument.split("#", 2)[0].contains("/");
    Path path = Path.of(argument.split("#", 2)[0]);
    if (!isPath && (argument.contains("#") || !Files.isDirectory(path))) {
      return List.of(new TestTarget(argument, false));
    } else if (!Files.exists(Path.of(argument))) {
      throw new BadInputException(argument + " does not exist");
    }
    List<String> classes = classesIn(path);
    if (classes.isEmpty()) {
      throw new BadInputException(argument + " holds no compiled class");
    }
    classPath.include(argument);
    return classes.stream().map(name -> new TestTarget(name, true)).toList();
  }

  private static List<String> classesIn(Path place) {
    try {
      if (Files.isDirectory(place)) {
        return classesBeneath(place);
      }
      try (FileSystem jar = FileSystems.newFileSystem(place)) {
        return classesBeneath(jar.getPath("/"));
      }
    } catch (IOException | UncheckedIOException | ProviderNotFoundException e) {
      throw new BadInputException(place + " cannot be read as a jar or a folder of classes", e);
    }
  }

  /** As under a build tool, a nested class runs only through the class around it. */
  private static List<String> classesBeneath(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .map(file -> root.relativize(file).toString())
          .filter(file -> file.matches("[^$-]+\\.class"))
          .map(file -> file.replaceFirst("\\.class$", "").replace('/', '.'))
          .sorted()
          .toList();
    }
  }

  /** Refuses a mistyped name before any test has run. */
  void requireOnClassPath() {
    String outermost = name.split("[#$\\[]", 2)[0];
    String file = outermost.replace('.', '/') + ".class";
    if (Thread.currentThread().getContextClassLoader().getResource(file) == null) {
      throw UserClasses.notFound("class", outermost + "#", List.of());
    }
  }

  /** Whether it is an error that it cannot be listed. A helper may need a jar that no test does. */
  boolean shouldHaveTests() {
    return !isScanned || name.matches("(.*\\.)?(Test[^.]*|[^.]*(Tests?|TestCase|IT))");
  }
}
