package dev.orrery.internal.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.internal.code.Assertions;
import dev.orrery.internal.launch.ChildJvm;
import dev.orrery.internal.launch.Guard;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.simulate.Exchange.Reply;
import dev.orrery.internal.simulate.Exchange.Request;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.world.Stacks;
import dev.orrery.internal.world.Watchdog;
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
      Result broken = Guard.catching(Subject.of("worker", world -> {}), this::watch);
      say(Reply.BROKEN, Records.write(Exchange.Explained.of(broken)));
    } catch (BadInputException e) {
      Result bad = Results.plain(Verdict.ERROR, "", String.valueOf(e.getMessage()), Json.object());
      say(Reply.BAD_INPUT, Records.write(Exchange.Explained.of(bad)));
    } catch (Watchdog.Hang hang) {
      Block hung = block;
      if (hung != null) {
        say(Reply.HUNG, Records.write(hung.find(hang)));
      }
    } catch (Error e) {
      System.err.println("orrery: a worker met " + Stacks.describe(e));
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private Result watch() {
    return Watchdog.call(
        () -> {
          Layout layout = Records.read(take().body, Layout.Terms.class).layout(systems);
          while (true) {
            Watchdog.rest();
            obey(layout, take());
          }
        });
  }

  private void obey(Layout layout, Order order) {
    boolean isBlock = order.kind == Request.BLOCK;
    Record answer = isBlock ? harvest(layout, order) : explain(layout, order);
    Watchdog.rest();
    if (ChildJvm.isWornOut()) {
      say(Reply.RETIRING, "");
    }
    say(isBlock ? Reply.HARVEST : Reply.RESULT, Records.write(answer));
  }

  private Harvest harvest(Layout layout, Order order) {
    Exchange.BlockOrder wanted = Records.read(order.body, Exchange.BlockOrder.class);
    Block next = new Block(layout, auditor, wanted.block(), wanted.fatal());
    block = next;
    Harvest harvest =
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
              public void found(Find find) {
                report(find);
              }

              @Override
              public void ended(long steps) {
                say(Reply.STEPS, Long.toString(steps));
              }
            });
    block = null;
    return Determinism.stopsSharingLoaders(layout, harvest.causes())
        ? harvest(layout, order)
        : harvest;
  }

  private Exchange.Explained explain(Layout layout, Order order) {
    Exchange.ExplainOrder wanted = Records.read(order.body, Exchange.ExplainOrder.class);
    Worker.Observer observer =
        new Worker.Observer(order.stop::get, line -> say(Reply.PROGRESS, line), this::report);
    return Exchange.Explained.of(
        Explainer.of(layout, wanted.find(), wanted.shrinks(), observer).result());
  }

  private void report(Find find) {
    say(Reply.FOUND, Records.write(find));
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
    out.writeBytes((Exchange.MARK + kind + " " + body + ";\n").getBytes(UTF_8));
  }
}
