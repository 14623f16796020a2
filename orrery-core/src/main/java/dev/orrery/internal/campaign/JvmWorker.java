package dev.orrery.internal.campaign;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.campaign.WorkerProtocol.Begin;
import dev.orrery.internal.campaign.WorkerProtocol.BlockEnded;
import dev.orrery.internal.campaign.WorkerProtocol.BlockOrder;
import dev.orrery.internal.campaign.WorkerProtocol.Died;
import dev.orrery.internal.campaign.WorkerProtocol.ExplainOrder;
import dev.orrery.internal.campaign.WorkerProtocol.Explained;
import dev.orrery.internal.campaign.WorkerProtocol.Found;
import dev.orrery.internal.campaign.WorkerProtocol.Hung;
import dev.orrery.internal.campaign.WorkerProtocol.Progress;
import dev.orrery.internal.campaign.WorkerProtocol.Refused;
import dev.orrery.internal.campaign.WorkerProtocol.Reply;
import dev.orrery.internal.campaign.WorkerProtocol.Request;
import dev.orrery.internal.campaign.WorkerProtocol.Retiring;
import dev.orrery.internal.campaign.WorkerProtocol.RunEnded;
import dev.orrery.internal.campaign.WorkerProtocol.RunStarted;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.WorkerJvm;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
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
  private @Nullable WorkerJvm<Reply> process;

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
      Reply answer =
          ask(
              new BlockOrder(block, fatal),
              new Observer(stop, line -> {}, queue::found),
              steps -> queue.count(1, steps));
      if (answer instanceof BlockEnded ended) {
        return ended.result();
      } else if (answer instanceof Hung hung) {
        queue.found(hung.failingRun());
        fatal.add(hung.failingRun());
        continue;
      }
      String how = ((Died) answer).how();
      if (!deaths.contains(run) && deaths.size() < MOST_UNEXPLAINED_DEATHS) {
        deaths.add(run);
        queue.remark("a worker " + how + place() + "; running its block again");
      } else if (run == 0) {
        throw new RefusedException("a worker " + how + " before it had begun a run");
      } else {
        deaths.clear();
        fatal.add(new FailingRun(run, spec.seedOf(run), null, death(how), 0));
      }
    }
    return new Block(spec, new AuditSampler(), block, fatal).run(() -> true);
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
        Reply answer = ask(new ExplainOrder(failingRun, shrinking), observer, steps -> {});
        if (answer instanceof Explained explained) {
          return explained.result();
        } else if (answer instanceof Died died && shrinking) {
          observer.progress().accept("a smaller run ended a worker, which " + died.how());
        }
      }
    }
    return spec.explainer(failingRun, false, observer).withoutTrace(failingRun.failure());
  }

  /** Sends an order and waits for the answer, passing on what is said meanwhile. */
  private <T extends Record & Request> Reply ask(
      T order, Observer observer, LongConsumer runEnded) {
    WorkerJvm<Reply> jvm = process != null ? process : start();
    jvm.send(order);
    run = 0;
    boolean retiring = false;
    while (true) {
      Reply reply = next(jvm, observer);
      if (reply instanceof RunStarted started) {
        run = started.run();
      } else if (reply instanceof RunEnded ended) {
        runEnded.accept(ended.steps());
      } else if (reply instanceof Progress progress) {
        observer.progress().accept(progress.line());
      } else if (reply instanceof Found found) {
        observer.found().accept(found.failingRun());
      } else if (reply instanceof Retiring) {
        retiring = true;
      } else if (reply instanceof Refused refused) {
        throw refused.badInput()
            ? new BadInputException(refused.reason())
            : new RefusedException(refused.reason());
      } else {
        if (retiring || reply instanceof Hung || reply instanceof Died) {
          close();
        }
        return reply;
      }
    }
  }

  private static Reply next(WorkerJvm<Reply> jvm, Observer observer) {
    try {
      return jvm.next(observer.interrupted());
    } catch (WorkerJvm.Gone gone) {
      return new Died(gone.how());
    }
  }

  private WorkerJvm<Reply> start() {
    long heap = Runtime.getRuntime().maxMemory();
    List<String> options =
        List.of(
            "-Xmx" + Math.max(Math.min(heap, LEAST_HEAP), heap / siblings) / 1024 + "k",
            "-XX:+ExitOnOutOfMemoryError");
    try {
      WorkerJvm<Reply> started =
          new WorkerJvm<>(
                  ChildJvm.of(spec.needsOwnJvm(), options, classPath, MAIN, List.of())
                      .redirectError(ProcessBuilder.Redirect.INHERIT),
                  Reply.class,
                  System.err::print)
              .goneIfSilent();
      process = started;
      started.send(new Begin(spec.terms()));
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
