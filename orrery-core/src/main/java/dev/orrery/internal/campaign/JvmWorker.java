package dev.orrery.internal.campaign;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.campaign.WorkerProcess.Line;
import dev.orrery.internal.campaign.WorkerProtocol.Reply;
import dev.orrery.internal.campaign.WorkerProtocol.Request;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker in a JVM of its own, which is replaced when it dies, hangs or has grown too big. A run
 * that takes down two JVMs is a failure; one death alone may have come from outside, and is not.
 */
public final class JvmWorker implements Worker {
  private static final String MAIN = "dev.orrery.run.WorkerMain";
  private static final int MOST_UNEXPLAINED_DEATHS = 5;
  private static final long LEAST_HEAP = 512 << 20;

  private final CampaignSpec spec;
  private final int siblings;
  private final List<String> classPath = ChildJvm.classPath();
  private @Nullable WorkerProcess process;

  /** The run that the JVM last began since it was given an order, or 0. */
  private long run;

  /** A worker that shares this JVM's memory limit with its siblings, itself included. */
  public JvmWorker(CampaignSpec spec, int siblings) {
    this.spec = spec;
    this.siblings = siblings;
  }

  @Override
  public void work(WorkQueue queue) {
    for (OptionalLong block = queue.deal(); block.isPresent(); block = queue.deal()) {
      queue.finish(blockResult(block.getAsLong(), queue));
    }
  }

  private BlockResult blockResult(long block, WorkQueue queue) {
    List<FailingRun> fatal = new ArrayList<>();
    List<Long> deaths = new ArrayList<>();
    BooleanSupplier stop = () -> queue.mustStop(block);
    while (!stop.getAsBoolean()) {
      String order = CampaignJson.write(new WorkerProtocol.BlockOrder(block, fatal));
      Line answer =
          ask(
              Request.BLOCK,
              order,
              new Observer(stop, steps -> queue.count(1, Long.parseLong(steps)), queue::found));
      if (answer.kind() == Reply.BLOCK_RESULT) {
        return CampaignJson.read(answer.body(), BlockResult.class);
      } else if (answer.kind() == Reply.HUNG) {
        FailingRun hung = CampaignJson.read(answer.body(), FailingRun.class);
        queue.found(hung);
        fatal.add(hung);
      } else if (!deaths.contains(run) && deaths.size() < MOST_UNEXPLAINED_DEATHS) {
        deaths.add(run);
        queue.remark("a worker " + answer.body() + place() + "; running its block again");
      } else if (run == 0) {
        throw new RefusedException("a worker " + answer.body() + " before it had begun a run");
      } else {
        deaths.clear();
        fatal.add(new FailingRun(run, spec.seedOf(run), null, death(answer.body()), 0));
      }
    }
    return new Block(spec, new Auditor(), block, fatal).run(() -> true);
  }

  private String place() {
    return run == 0 ? "" : " in run " + Text.count(run) + " of seed " + Seeds.format(spec.seed());
  }

  private Failure death(String how) {
    String repeat = "to make only that run: --seed " + Seeds.format(spec.seed()) + " --run " + run;
    String what = "the worker's JVM " + how;
    return new Failure(Verdict.ERROR, "", what + place() + "\n" + repeat, what, null);
  }

  @Override
  public Result explain(FailingRun failingRun, boolean shrinks, Observer observer) {
    if (failingRun.plan() != null) {
      // A smaller run may meet another bug, which kills the JVM. The run as it was found does not.
      for (boolean shrinking : List.of(shrinks, shrinks, false)) {
        String order = CampaignJson.write(new WorkerProtocol.ExplainOrder(failingRun, shrinking));
        Line answer = ask(Request.EXPLAIN, order, observer);
        if (answer.kind() == Reply.RESULT) {
          return CampaignJson.read(answer.body(), WorkerProtocol.Explained.class).result();
        } else if (answer.kind() == Reply.GONE && shrinking) {
          observer.progress().accept("a smaller run ended a worker, which " + answer.body());
        }
      }
    }
    return spec.explainer(failingRun, false, observer).withoutTrace(failingRun.failure());
  }

  /** Sends an order and waits for the answer, passing on what is said meanwhile. */
  private Line ask(Request kind, String order, Observer observer) {
    WorkerProcess jvm = process != null ? process : start();
    jvm.send(kind, order);
    run = 0;
    boolean stopped = false;
    boolean retiring = false;
    while (true) {
      Line line = jvm.next();
      switch (line.kind()) {
        case ALIVE -> {}
        case STARTING -> run = Long.parseLong(line.body());
        case STEPS, PROGRESS -> observer.progress().accept(line.body());
        case FOUND -> observer.found().accept(CampaignJson.read(line.body(), FailingRun.class));
        case RETIRING -> retiring = true;
        case BAD_INPUT -> throw new BadInputException(message(line));
        case BROKEN -> throw new RefusedException(message(line));
        case BLOCK_RESULT, RESULT, HUNG, GONE -> {
          if (retiring || line.kind() == Reply.HUNG || line.kind() == Reply.GONE) {
            close();
          }
          return line;
        }
      }
      if (!stopped && observer.interrupted().getAsBoolean()) {
        stopped = true;
        jvm.send(Request.STOP, "");
      }
    }
  }

  private static String message(Line line) {
    return CampaignJson.read(line.body(), WorkerProtocol.Explained.class).body().reason();
  }

  private WorkerProcess start() {
    long heap = Runtime.getRuntime().maxMemory();
    List<String> options =
        List.of(
            "-Xmx" + Math.max(Math.min(heap, LEAST_HEAP), heap / siblings) / 1024 + "k",
            "-XX:+ExitOnOutOfMemoryError");
    try {
      WorkerProcess started =
          new WorkerProcess(ChildJvm.of(spec.hasHosts(), options, classPath, MAIN, List.of()));
      process = started;
      started.send(Request.TERMS, CampaignJson.write(spec.terms()));
      return started;
    } catch (IOException e) {
      throw new RefusedException("a worker's JVM cannot be started: " + e);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
      process = null;
    }
  }
}
