package dev.orrery.systems;

import dev.orrery.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the programs that parts run, among those that are installed. */
final class ProgramFinder {
  /** The system property that names more folders to look in, before the {@code PATH}. */
  static final String PROPERTY = "orrery.programs";

  private ProgramFinder() {}

  /**
   * The path of a program.
   *
   * @param elsewhere folders in which packages put it that are not on the {@code PATH}
   */
  static Path find(String program, String debianPackage, List<Path> elsewhere) {
    String path =
        System.getProperty(PROPERTY, "")
            + ":"
            + Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.concat(
            Stream.of(path.split(":", -1)).filter(folder -> !folder.isEmpty()).map(Path::of),
            elsewhere.stream())
        .map(folder -> folder.resolve(program).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    program
                        + " is not installed. On Debian it is in the package "
                        + debianPackage
                        + ". If it is off the PATH, name its folder with -D"
                        + PROPERTY));
  }
}
