package dev.orrery.internal.exec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A child JVM that takes requests, as its parent sees it. Its own end is a {@link ParentChannel}.
 * Requests go down its standard input, and replies come up its standard output behind a mark, among
 * whatever else it prints. One thread at a time may use it.
 *
 * @param <R> the sealed interface of its replies
 */
public final class WorkerJvm<R> implements AutoCloseable {
  /** The JVM will say no more. The message says why, as in "exited with status 1". */
  public static final class Gone extends Exception {
    private Gone(String how) {
      super(how, null, false, false);
    }

    /** What became of it. */
    public String how() {
      return requireNonNull(getMessage());
    }
  }

  /** A reply, or else how the JVM ended. */
  private record Line(String text, boolean isLast) {}

  private static final long POLL_MILLIS = 100;

  /** A live JVM speaks ten times a second. This allows for a slow start or a long collection. */
  private static final int SILENCE_IN_HANG_LIMITS = 6;

  private static final int SECONDS_TO_START = 60;

  /** Random, so that nothing that the system under test prints is taken for a reply. */
  private final String mark = UUID.randomUUID().toString();

  private final Process process;
  private final Class<R> replyType;
  private final Consumer<String> output;
  private final Writer requests;
  private final BlockingQueue<Line> replies = new LinkedBlockingQueue<>();
  private final AtomicLong linesHeard = new AtomicLong();
  private boolean mayBeSilent = true;
  private boolean toldToStop;

  /**
   * Starts the JVM.
   *
   * @param output takes all else that it writes to standard output, in pieces, on another thread
   */
  public WorkerJvm(ProcessBuilder command, Class<R> replyType, Consumer<String> output)
      throws IOException {
    this.replyType = replyType;
    this.output = output;
    this.process = command.start();
    this.requests = process.outputWriter(UTF_8);
    write(mark);
    Thread reader = new Thread(this::read, "orrery-worker-output");
    reader.setDaemon(true);
    reader.start();
  }

  /** Has it count as gone once it falls silent. That does not suit a JVM that may be debugged. */
  public WorkerJvm<R> goneIfSilent() {
    mayBeSilent = false;
    return this;
  }

  /** Its standard error, unless the command has sent that elsewhere. */
  public Reader errors() {
    return process.errorReader(UTF_8);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public void send(Record request) {
    toldToStop = false;
    write(WorkerMessages.encode(request));
  }

  /**
   * Waits for its next reply.
   *
   * @param stop whether to tell it to end the last request early
   */
  public R next(BooleanSupplier stop) throws Gone {
    Line line = await(stop);
    if (line.isLast) {
      replies.add(line);
      throw new Gone(line.text);
    }
    return WorkerMessages.decode(line.text, replyType);
  }

  private Line await(BooleanSupplier stop) throws Gone {
    long heard = linesHeard.get();
    // Polls are counted, not time, so that a machine which was suspended kills nothing.
    for (long polls = 0; !isTooLong(polls * POLL_MILLIS / 1000.0); polls++) {
      if (!toldToStop && stop.getAsBoolean()) {
        toldToStop = true;
        write(WorkerMessages.STOP);
      }
      try {
        Line line = replies.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (line != null) {
          return line;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new Gone("was interrupted");
      }
      if (linesHeard.get() != heard) {
        heard = linesHeard.get();
        polls = 0;
      }
    }
    throw new Gone("stopped answering");
  }

  private boolean isTooLong(double silentSeconds) {
    if (mayBeSilent || silentSeconds == 0) {
      return false;
    }
    double limit = Watchdog.limitSeconds() * SILENCE_IN_HANG_LIMITS;
    return limit > 0
        && silentSeconds >= (linesHeard.get() > 0 ? limit : Math.max(limit, SECONDS_TO_START));
  }

  private void write(String line) {
    try {
      requests.write(line + "\n");
      requests.flush();
    } catch (IOException e) {
      // Its death is then reported, with the exit status, by the thread that reads from it.
      process.toHandle().destroyForcibly();
    }
  }

  private void read() {
    boolean outOfMemory = false;
    try (BufferedReader in = process.inputReader(UTF_8)) {
      for (String line = lineOf(in); !line.isEmpty(); line = lineOf(in)) {
        int at = line.indexOf(mark);
        if (at != 0) {
          String printed = at < 0 ? line : line.substring(0, at);
          outOfMemory |= printed.contains("Terminating due to java.lang.OutOfMemoryError");
          output.accept(printed);
        }
        if (at >= 0 && line.endsWith(WorkerMessages.END)) {
          hear(line.substring(at + mark.length(), line.length() - WorkerMessages.END.length()));
        }
      }
      int status = process.waitFor();
      replies.add(
          new Line(outOfMemory ? "ran out of memory" : "exited with status " + status, true));
    } catch (IOException | InterruptedException e) {
      replies.add(new Line("could not be heard (" + e + ")", true));
    }
  }

  /** An empty message only shows that the JVM is alive. */
  private void hear(String message) {
    linesHeard.incrementAndGet();
    if (!message.isEmpty()) {
      replies.add(new Line(message, false));
    }
  }

  /** A line with its ending, so that what is printed is passed on as it was; empty at the end. */
  private static String lineOf(Reader in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0; next = next == '\n' ? -1 : in.read()) {
      line.append((char) next);
    }
    return line.toString();
  }

  /** Kills it, and waits until it is gone. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
