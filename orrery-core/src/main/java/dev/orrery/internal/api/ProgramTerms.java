package dev.orrery.internal.api;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@code Program}.
 *
 * @param lambda its main method, unless that is the main class's
 * @param mainClass empty for a lambda or an executable
 * @param owner the class whose loader has whatever the class path lacks, and whose jar is the
 *     user's own code
 * @param files the real file or folder that is copied to each path of the host's disk
 * @param options constants of {@code Program.Option}
 */
public record ProgramTerms(
    @Nullable Serializable lambda,
    String mainClass,
    List<String> arguments,
    Class<?> owner,
    ClassPath classPath,
    Map<String, String> properties,
    Map<String, String> environment,
    Map<String, Path> files,
    Set<Enum<?>> options,
    MachineSetup machine,
    @Nullable Executable executable) {
  /**
   * What only a native program has.
   *
   * @param mounts the real files and folders that it can read, beside those of the system
   * @param setup the commands that make its first disk, each with its arguments
   * @param stdio makes a {@code Stdio} of the writer of its standard input
   */
  public record Executable(
      String command,
      List<Path> mounts,
      List<List<String>> setup,
      @Nullable Function<Consumer<String>, ?> stdio) {}

  /** What is searched before the test's own class path: files, and then Maven's artifacts. */
  public record ClassPath(List<Path> entries, List<String> dependencies) {}

  /**
   * The machine that a host finds.
   *
   * @param memory in bytes
   * @param folders those that its disk has from the start
   */
  public record MachineSetup(int processors, long memory, List<String> folders) {
    /** That of a program which asks for nothing. */
    public static final MachineSetup USUAL = new MachineSetup(4, 1L << 30, List.of());
  }
}
