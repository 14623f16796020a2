package dev.orrery.suites.internal.process;

import dev.orrery.BadInputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program to start. No shell reads its words.
 *
 * @param words the program and its arguments
 * @param directory its working directory
 * @param environment variables to add to this process's own
 * @param outputLimit how many bytes of each output stream are kept, and the longest line that a
 *     {@link #converse() conversation} accepts
 */
public record Command(
    List<String> words, Path directory, Map<String, String> environment, int outputLimit) {
  private static final int DEFAULT_OUTPUT_LIMIT = 1 << 20;

  public Command {
    if (words.isEmpty()) {
      throw new BadInputException("the command is empty");
    } else if (outputLimit < 2) {
      throw new IllegalArgumentException("the output limit is too small: " + outputLimit);
    }
    words = List.copyOf(words);
    environment = Map.copyOf(environment);
  }

  /** A command that runs in the current directory and keeps 1 MiB of each output stream. */
  public static Command of(List<String> words) {
    return new Command(words, Path.of("").toAbsolutePath(), Map.of(), DEFAULT_OUTPUT_LIMIT);
  }

  /** See {@link #of(List)}. */
  public static Command of(String... words) {
    return of(List.of(words));
  }

  /** This command in another working directory. */
  public Command in(Path workingDirectory) {
    return new Command(words, workingDirectory, environment, outputLimit);
  }

  /** This command with one more environment variable. */
  public Command with(String variable, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value);
    return new Command(words, directory, more, outputLimit);
  }

  /** This command with another {@link #outputLimit()}. */
  public Command keeping(int bytes) {
    return new Command(words, directory, environment, bytes);
  }

  /**
   * Starts the program with nothing on its standard input.
   *
   * @throws BadInputException if there is no such program
   */
  public ChildProcess start() {
    return ChildProcess.start(this, false);
  }

  /**
   * Starts the program for an exchange of lines through {@link ChildProcess#send} and {@link
   * ChildProcess#receive}.
   *
   * @throws BadInputException if there is no such program
   */
  public ChildProcess converse() {
    return ChildProcess.start(this, true);
  }

  /** The executable file that the first word names, if there is one. */
  public Optional<Path> program() {
    String name = words.get(0);
    String path = environment.getOrDefault("PATH", System.getenv().getOrDefault("PATH", ""));
    Stream<String> folders =
        name.contains(File.separator) ? Stream.of("") : Stream.of(path.split(File.pathSeparator));
    try {
      return folders
          .map(folder -> directory.resolve(folder).resolve(name).toAbsolutePath())
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst();
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return String.join(" ", words);
  }
}
