package dev.orrery.check.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.function.Function;

/** Recognises traces among other files, and takes evidence from them. */
public final class Traces {
  private Traces() {}

  /** Whether this is the first line of a trace. */
  public static boolean isHeader(JsonNode record) {
    return JsonFormat.TRACE.isNamedBy(record);
  }

  /** Reads a trace and takes something from it. What is wrong with that names the file. */
  public static <T> T from(Path file, Function<Trace, T> take) {
    Trace trace = TraceFile.read(file);
    try {
      return take.apply(trace);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }
}
