package dev.orrery.suites.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A running child process. Its output is read as it comes, every wait has a limit, and {@link
 * #close()} or the end of this JVM kills it with all that it started, daemons included.
 *
 * <p>A wait that is interrupted throws {@link CancellationException}, with the interrupt kept. So
 * does any look at the program once this JVM has begun to end, since a death that the JVM caused
 * must not be blamed on the program.
 */
public final class ChildProcess implements AutoCloseable {
  /** How long to wait for the pipes to empty once the writers are dead. */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  private static final Set<ChildProcess> OPEN = ConcurrentHashMap.newKeySet();

  private static volatile boolean jvmEnding;

  static {
    Runtime.getRuntime().addShutdownHook(daemon(ChildProcess::killAll));
  }

  private final ProcessTree tree;
  private final Process process;
  private final CapturedOutput stdout;
  private final CapturedOutput stderr;
  private final @Nullable LineQueue lines;
  private final List<Thread> pumps;
  private final ExecutorService writer = Executors.newSingleThreadExecutor(ChildProcess::daemon);

  private ChildProcess(ProcessTree tree, int limit, boolean interactive) {
    this.tree = tree;
    process = tree.root();
    stdout = new CapturedOutput(limit);
    stderr = new CapturedOutput(limit);
    lines = interactive ? new LineQueue(limit) : null;
    pumps =
        List.of(
            daemon(() -> pump(process.getInputStream(), stdout, lines)),
            daemon(() -> pump(process.getErrorStream(), stderr, null)));
  }

  private static void killAll() {
    jvmEnding = true;
    OPEN.forEach(child -> child.tree.kill());
  }

  /** Throws {@link CancellationException} if this JVM is ending, and so killing every child. */
  public static void requireJvmRunning() {
    if (jvmEnding) {
      throw cancelled();
    }
  }

  private static <T> T unlessJvmIsEnding(T seen) {
    requireJvmRunning();
    return seen;
  }

  static ChildProcess start(Command command, boolean interactive) {
    String cannot = "cannot start '" + command.words().get(0) + "': ";
    Path program =
        command
            .program()
            .orElseThrow(() -> new BadInputException(cannot + "no such executable program"));
    ChildProcess child;
    try {
      child =
          new ChildProcess(ProcessTree.start(command, program), command.outputLimit(), interactive);
    } catch (IOException e) {
      throw new BadInputException(cannot + e.getMessage(), e);
    }
    OPEN.add(child);
    child.pumps.forEach(Thread::start);
    if (!interactive) {
      child.closeInput();
    }
    return child;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "orrery-child");
    thread.setDaemon(true);
    return thread;
  }

  private static void pump(InputStream stream, CapturedOutput capture, @Nullable LineQueue lines) {
    byte[] buffer = new byte[16_384];
    // The JDK closes a pipe as soon as the child exits and it can take this lock, which would cut
    // off what the child's own children still write.
    synchronized (stream) {
      try (stream) {
        for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
          capture.add(buffer, count);
          if (lines != null) {
            lines.add(buffer, count);
          }
        }
      } catch (IOException | InterruptedException e) {
        // Either way nothing more can be read, which is the same as the end of the stream.
      }
    }
    if (lines != null) {
      lines.end();
    }
  }

  /** Its process id. */
  public long pid() {
    return process.pid();
  }

  /** Whether the program itself still runs. */
  public boolean isAlive() {
    return unlessJvmIsEnding(process.isAlive());
  }

  /** Whether it, or anything that it started, still runs. */
  public boolean isAnyAlive() {
    return unlessJvmIsEnding(!tree.living().isEmpty());
  }

  /** Its standard output so far; all of it after {@link #kill()} or {@link #close()}. */
  public CapturedOutput stdout() {
    return stdout;
  }

  /** Its standard error so far; all of it after {@link #kill()} or {@link #close()}. */
  public CapturedOutput stderr() {
    return stderr;
  }

  /** Its exit status, or nothing if it still runs after this long. A signal gives 128 + number. */
  public OptionalInt await(Duration limit) {
    try {
      return unlessJvmIsEnding(process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS))
          ? OptionalInt.of(process.exitValue())
          : OptionalInt.empty();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Writes a line to its standard input. False if that is closed, or stays full for this long. */
  public boolean send(String line, Duration limit) {
    if (writer.isShutdown()) {
      return false;
    }
    Future<Boolean> written =
        writer.submit(
            () -> {
              process.getOutputStream().write((line + "\n").getBytes(UTF_8));
              process.getOutputStream().flush();
              return true;
            });
    try {
      return written.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      written.cancel(false);
      return false;
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /**
   * The next line of its standard output. It must have been started by {@link Command#converse}.
   */
  public ReadResult receive(Duration limit) {
    if (lines == null) {
      throw new IllegalStateException("start the child with converse() to receive its lines");
    }
    try {
      return unlessJvmIsEnding(lines.next(limit));
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Closes its standard input, after anything that is being sent. */
  public synchronized void closeInput() {
    if (!writer.isShutdown()) {
      writer.execute(
          () -> {
            try {
              process.getOutputStream().close();
            } catch (IOException e) {
              // The child has closed its end already.
            }
          });
      writer.shutdown();
    }
  }

  /** Closes its input and sends SIGTERM, waits up to this long, and then {@link #kill kills}. */
  public int stop(Duration grace) {
    closeInput();
    tree.living().forEach(ProcessHandle::destroy);
    await(grace);
    return kill();
  }

  /**
   * Sends SIGKILL to it and all that it started, and waits until they are dead and their output has
   * been read. Call it after a normal exit too, for what the program left running.
   *
   * @return its exit status, which is its own if it had already exited
   */
  public int kill() {
    if (OPEN.contains(this)) {
      tree.kill();
      closeInput();
      drain();
      OPEN.remove(this);
    }
    return process.onExit().join().exitValue();
  }

  private void drain() {
    if (lines != null) {
      lines.writerGone();
    }
    try {
      for (Thread pump : pumps) {
        pump.join(DRAIN.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The same as {@link #kill()}. */
  @Override
  public void close() {
    kill();
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("interrupted while waiting for a child process");
  }
}
