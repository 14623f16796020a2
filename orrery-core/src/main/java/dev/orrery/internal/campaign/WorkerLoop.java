package dev.orrery.internal.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.internal.campaign.WorkerProtocol.Reply;
import dev.orrery.internal.campaign.WorkerProtocol.Request;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.search.random.DeterminismCheck;
import dev.orrery.internal.search.random.FailingRun;
import dev.orrery.internal.search.run.ErrorResults;
import dev.orrery.internal.util.code.Assertions;
import dev.orrery.internal.util.code.StackTraces;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@link JvmWorker}'s own end. It lives until its standard input closes. */
public final class WorkerLoop {
  private record Order(Request kind, String body, AtomicBoolean stop) {}

  private static final long HEARTBEAT_MILLIS = 100;

  private final PrintStream out =
      new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();
  private final Function<String, SystemDefinition> systems;
  private final Auditor auditor = new Auditor();
  private volatile @Nullable Block block;

  public WorkerLoop(Function<String, SystemDefinition> systems) {
    this.systems = systems;
  }

  /** Never returns. */
  public void serve() {
    System.setOut(System.err);
    Assertions.enable(Thread.currentThread().getContextClassLoader());
    System.setIn(InputStream.nullInputStream());
    new Thread(this::listen, "orrery-orders").start();
    new Thread(this::beat, "orrery-heartbeat").start();
    try {
      Result broken = ErrorResults.catching(Subject.of("worker", world -> {}), this::watch);
      say(Reply.BROKEN, CampaignJson.write(WorkerProtocol.Explained.of(broken)));
    } catch (BadInputException e) {
      Result bad = Results.plain(Verdict.ERROR, "", String.valueOf(e.getMessage()));
      say(Reply.BAD_INPUT, CampaignJson.write(WorkerProtocol.Explained.of(bad)));
    } catch (Watchdog.Hang hang) {
      Block hung = block;
      if (hung != null) {
        say(Reply.HUNG, CampaignJson.write(hung.find(hang)));
      }
    } catch (Error e) {
      System.err.println("orrery: a worker met " + StackTraces.describe(e));
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private Result watch() {
    return Watchdog.call(
        () -> {
          CampaignSpec spec =
              CampaignJson.read(take().body, CampaignSpec.Terms.class).spec(systems);
          while (true) {
            Watchdog.rest();
            obey(spec, take());
          }
        });
  }

  private void obey(CampaignSpec spec, Order order) {
    boolean isBlock = order.kind == Request.BLOCK;
    Record answer = isBlock ? blockResult(spec, order) : explain(spec, order);
    Watchdog.rest();
    if (ChildJvm.isWornOut()) {
      say(Reply.RETIRING, "");
    }
    say(isBlock ? Reply.BLOCK_RESULT : Reply.RESULT, CampaignJson.write(answer));
  }

  private BlockResult blockResult(CampaignSpec spec, Order order) {
    WorkerProtocol.BlockOrder wanted =
        CampaignJson.read(order.body, WorkerProtocol.BlockOrder.class);
    Block next = new Block(spec, auditor, wanted.block(), wanted.fatal());
    block = next;
    BlockResult blockResult =
        next.run(
            new Block.Listener() {
              @Override
              public boolean mustStop() {
                return order.stop.get();
              }

              @Override
              public void starting(long run) {
                say(Reply.STARTING, Long.toString(run));
              }

              @Override
              public void found(FailingRun failingRun) {
                report(failingRun);
              }

              @Override
              public void ended(long steps) {
                say(Reply.STEPS, Long.toString(steps));
              }
            });
    block = null;
    return DeterminismCheck.stopsSharingLoaders(
            spec.subject(), blockResult.causes().stream().map(FailureGroup::signature).toList())
        ? blockResult(spec, order)
        : blockResult;
  }

  private WorkerProtocol.Explained explain(CampaignSpec spec, Order order) {
    WorkerProtocol.ExplainOrder wanted =
        CampaignJson.read(order.body, WorkerProtocol.ExplainOrder.class);
    Worker.Observer observer =
        new Worker.Observer(order.stop::get, line -> say(Reply.PROGRESS, line), this::report);
    return WorkerProtocol.Explained.of(
        spec.explainer(wanted.failingRun(), wanted.shrinks(), observer).result());
  }

  private void report(FailingRun failingRun) {
    say(Reply.FOUND, CampaignJson.write(failingRun));
  }

  private Order take() {
    try {
      return orders.take();
    } catch (InterruptedException e) {
      // The system's code has interrupted the thread that it ran on.
      return take();
    }
  }

  private void listen() {
    AtomicBoolean stop = new AtomicBoolean();
    try {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] parts = line.split(" ", 2);
        Request kind = Request.valueOf(parts[0]);
        if (kind == Request.STOP) {
          stop.set(true);
        } else {
          stop = new AtomicBoolean();
          orders.add(new Order(kind, parts[1], stop));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void beat() {
    while (true) {
      say(Reply.ALIVE, "");
      LockSupport.parkNanos(HEARTBEAT_MILLIS * 1_000_000);
    }
  }

  private void say(Reply kind, String body) {
    out.writeBytes((WorkerProtocol.MARK + kind + " " + body + ";\n").getBytes(UTF_8));
  }
}
