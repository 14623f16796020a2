package dev.orrery.internal.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.orrery.Result;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.TraceFormat;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a {@link JvmWorker} and its JVM say to each other: lines of a kind, a space and a body. */
public final class WorkerProtocol {
  /** Sets the JVM's own lines apart from whatever else lands on its standard output. */
  static final String MARK = "\u0001orrery ";

  /** What is asked of the JVM. */
  enum Request {
    TERMS,
    BLOCK,
    EXPLAIN,
    STOP
  }

  /** What it says. */
  enum Reply {
    ALIVE,
    STARTING,
    STEPS,
    PROGRESS,
    FOUND,
    /** It has grown too big to keep. */
    RETIRING,
    BLOCK_RESULT,
    HUNG,
    RESULT,
    BAD_INPUT,
    BROKEN,
    /** Said for it, when it has died. */
    GONE
  }

  /** A block to run, with the runs in it that are known to kill or hang a worker. */
  record BlockOrder(long block, List<FailingRun> fatal) {}

  /** A failure to explain. */
  public record ExplainOrder(FailingRun failingRun, boolean shrinks) {}

  /** A result, with its trace as the text of a trace file, or empty. */
  public record Explained(Outcome.Body body, String trace) {
    public static Explained of(Result result) {
      Trace trace = result.trace();
      String lines =
          trace == null ? "" : TraceFormat.lines(trace).map(String::valueOf).collect(joining("\n"));
      return new Explained(Outcome.of(result).body(), lines);
    }

    public Result result() {
      return new Outcome(body, trace.isEmpty() ? null : parse());
    }

    private Trace parse() {
      try {
        Path file = Files.createTempFile("orrery", ".jsonl");
        try {
          return TraceFile.read(Files.write(file, trace.getBytes(UTF_8)));
        } finally {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private WorkerProtocol() {}
}
