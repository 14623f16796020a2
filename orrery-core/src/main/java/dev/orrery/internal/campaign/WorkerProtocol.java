package dev.orrery.internal.campaign;

import dev.orrery.Result;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.trace.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages between a {@link JvmWorker} and its JVM, as {@link WorkerMessages}. */
public final class WorkerProtocol {
  /** What is asked of the JVM. */
  sealed interface Request {}

  /** The campaign, which comes first. */
  record Begin(CampaignSpec.Terms terms) implements Request {}

  /** A block to run, with the runs in it that are known to kill or hang a worker. */
  record BlockOrder(long block, List<FailingRun> fatal) implements Request {}

  /** A failure to explain. */
  public record ExplainOrder(FailingRun failingRun, boolean shrinks) implements Request {}

  /** What the JVM says. */
  sealed interface Reply {}

  record RunStarted(long run) implements Reply {}

  record RunEnded(long steps) implements Reply {}

  record Progress(String line) implements Reply {}

  record Found(FailingRun failingRun) implements Reply {}

  /** It has grown too big to keep. */
  record Retiring() implements Reply {}

  record BlockEnded(BlockResult result) implements Reply {}

  /** A run hangs, and the JVM ends. */
  record Hung(FailingRun failingRun) implements Reply {}

  /** The input is bad, or else the system is broken, and the JVM ends. */
  record Refused(String reason, boolean badInput) implements Reply {}

  /** Said for it, when it has died. */
  record Died(String how) implements Reply {}

  /** A failure's result. */
  public record Explained(Outcome.Body body, @Nullable Trace trace) implements Reply {
    public Explained(Result result) {
      this(Outcome.of(result).body(), result.trace());
    }

    public Result result() {
      return new Outcome(body, trace);
    }
  }

  private WorkerProtocol() {}
}
