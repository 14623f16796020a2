package dev.orrery.spark;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.result.EarlyTraces;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.util.input.Words;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/** Prints a campaign's results and saves their traces, on the driver's machine. */
final class Printer {
  private final String system;
  private final Path folder;
  private final boolean json;
  private final PrintWriter out;
  private final EarlyTraces earlyTraces;

  Printer(String system, String seed, Path folder, boolean json, PrintWriter out, PrintWriter err) {
    this.system = system;
    this.folder = folder;
    this.json = json;
    this.out = out;
    this.earlyTraces =
        new EarlyTraces(
            folder,
            system + "-" + seed,
            file -> Words.shell(List.of("orrery", "replay", file.toString())),
            err::println);
  }

  /**
   * Saves a failure that has only just been seen, in case the driver dies before it is explained.
   */
  void found(Result early) {
    earlyTraces.accept(early);
  }

  void save(Result result) {
    Trace trace = result.trace();
    if (trace == null) {
      out.println(json ? result.toJson() : result.text());
      return;
    }
    Path file;
    try {
      file = TraceFile.save(trace, folder, Words.fileName(Results.stem(system, result)));
    } catch (IOException e) {
      throw new BadInputException(folder + ": the trace cannot be saved (" + e + ")", e);
    }
    earlyTraces.supersede(result);
    out.println(
        json
            ? result.toJson().put("trace", file.toString())
            : Results.text(result, "trace  " + file));
  }
}
