package dev.orrery.tracefile;

import dev.orrery.BadInputException;
import dev.orrery.internal.result.TraceFormat;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads and writes traces as JSON Lines: a header, a line for each step, and a last line with the
 * outcome, without which a file counts as cut off.
 */
public final class TraceFile {
  /** The version of the format that is written. Every earlier one can be read. */
  public static final int VERSION = JsonFormat.TRACE.version();

  private TraceFile() {}

  /** Writes a trace, creating its directory. The file appears whole or not at all. */
  public static void write(Trace trace, Path file) throws IOException {
    TraceFormat.write(trace, file);
  }

  /**
   * Writes a trace as {@code stem.jsonl} in a folder. It replaces only a trace of the same system:
   * one in which nothing went wrong, or one with the same parameters, seed, property and hash. If
   * the name is taken by anything else, the file is {@code stem-2.jsonl}, and so on.
   *
   * @return the file
   */
  public static Path save(Trace trace, Path folder, String stem) throws IOException {
    return TraceFormat.save(trace, folder, stem);
  }

  /**
   * Reads a trace.
   *
   * @throws BadInputException naming the file and line, if it is missing, foreign, damaged or cut
   *     off
   */
  public static Trace read(Path file) {
    return TextInput.read(file, TraceFormat::read);
  }

  /** The trace files in a folder, in order of name; or, if the place is no folder, itself. */
  public static List<Path> in(Path place) {
    if (!Files.isDirectory(place)) {
      return List.of(place);
    }
    try (Stream<Path> files = Files.list(place)) {
      return files
          .filter(file -> file.toString().endsWith(".jsonl"))
          // The event logs of a run lie beside its trace.
          .filter(file -> !file.toString().endsWith(".events.jsonl"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new BadInputException(place + ": cannot be listed (" + e + ")", e);
    }
  }
}
