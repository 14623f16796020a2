package dev.orrery.internal.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A {@link WorkerJvm}'s own end: where it gets requests and sends replies. Only the parent stops a
 * worker, which ignores the Ctrl-C that a terminal sends to them both, and ends when its parent
 * does.
 *
 * @param <Q> the record or the sealed interface of the requests
 */
public final class ParentChannel<Q> {
  /**
   * A request.
   *
   * @param stop completed if the parent wants the work on it ended early
   */
  public record Order<Q>(Q request, CompletableFuture<Boolean> stop) {}

  private static final Duration HEARTBEAT = Duration.ofMillis(100);
  private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(1);

  private final PrintStream out =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final BlockingQueue<Order<String>> orders = new LinkedBlockingQueue<>();
  private final Class<Q> requestType;
  private final String mark;

  private ParentChannel(Class<Q> requestType) {
    this.requestType = requestType;
    this.mark = nextLine().orElse("");
  }

  /** Takes over standard input, and has standard output share a lock with the replies. */
  public static <Q> ParentChannel<Q> open(Class<Q> requestType) {
    ignoreCtrlC();
    ParentChannel<Q> channel = new ParentChannel<>(requestType);
    System.setIn(InputStream.nullInputStream());
    System.setOut(channel.out);
    daemon(channel::listen, "orrery-orders");
    daemon(channel::beat, "orrery-heartbeat");
    return channel;
  }

  /** Waits for the next request. */
  public Order<Q> take() {
    try {
      Order<String> order = orders.take();
      return new Order<>(WorkerMessages.decode(order.request, requestType), order.stop);
    } catch (InterruptedException e) {
      // The system's code has interrupted the thread that it ran on.
      return take();
    }
  }

  /** Sends a reply. Any thread may. */
  public void say(Record reply) {
    write(WorkerMessages.encode(reply));
  }

  private void write(String message) {
    out.writeBytes((mark + message + WorkerMessages.END).getBytes(UTF_8));
  }

  private void listen() {
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    for (Optional<String> line = nextLine(); line.isPresent(); line = nextLine()) {
      if (line.get().equals(WorkerMessages.STOP)) {
        stop.complete(true);
      } else {
        stop = new CompletableFuture<>();
        orders.add(new Order<>(line.get(), stop));
      }
    }
    // The parent is gone. Shutdown hooks may tidy up, and cannot keep this JVM alive.
    daemon(() -> System.exit(0), "orrery-exit");
    LockSupport.parkNanos(TIME_FOR_HOOKS.toNanos());
    Runtime.getRuntime().halt(0);
  }

  private Optional<String> nextLine() {
    try {
      return Optional.ofNullable(in.readLine());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private void beat() {
    while (true) {
      write("");
      LockSupport.parkNanos(HEARTBEAT.toNanos());
    }
  }

  private static void daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * By reflection, since the compiler's warning about {@code sun.misc} cannot be suppressed. The
   * handler does nothing, where an ignored signal would stay so in the programs that a worker
   * starts.
   */
  private static void ignoreCtrlC() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle nothing = MethodHandles.empty(MethodType.methodType(void.class, signal));
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("INT"),
              MethodHandleProxies.asInterfaceInstance(handler, nothing));
    } catch (ReflectiveOperationException e) {
      // A runtime without the module jdk.unsupported, or run with -Xrs: Ctrl-C ends this worker
      // too.
    }
  }
}
