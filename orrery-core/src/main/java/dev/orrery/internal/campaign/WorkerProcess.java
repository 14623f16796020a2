package dev.orrery.internal.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.campaign.WorkerProtocol.Reply;
import dev.orrery.internal.campaign.WorkerProtocol.Request;
import dev.orrery.internal.exec.Watchdog;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One life of a worker's JVM, and the pipes to it. */
final class WorkerProcess implements AutoCloseable {
  record Line(Reply kind, String body) {}

  private static final long POLL_MILLIS = 100;

  /** A live JVM speaks ten times a second. This allows for a slow start or a long collection. */
  private static final int SILENCE_IN_HANG_LIMITS = 6;

  private final Process process;
  private final Writer requests;
  private final BlockingQueue<Line> replies = new LinkedBlockingQueue<>();
  private boolean hasSpoken;

  WorkerProcess(ProcessBuilder command) throws IOException {
    process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = process.outputWriter(UTF_8);
    Thread reader = new Thread(this::read, "orrery-worker-output");
    reader.setDaemon(true);
    reader.start();
  }

  void send(Request kind, String body) {
    try {
      requests.write(kind + " " + body + "\n");
      requests.flush();
    } catch (IOException e) {
      // Its death is then reported, with the exit status, by the thread that reads from it.
      process.toHandle().destroyForcibly();
    }
  }

  /** The next thing that it says. A JVM that has fallen silent is killed. */
  Line next() {
    double limit = Watchdog.limitSeconds() * SILENCE_IN_HANG_LIMITS;
    double seconds = hasSpoken ? limit : Math.max(limit, 60);
    try {
      // Polls are counted, not time, so that a machine which was suspended kills nothing.
      for (long polls = 0; limit == 0 || polls * POLL_MILLIS < seconds * 1000; polls++) {
        Line line = replies.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (line != null) {
          hasSpoken = true;
          return line;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Line(Reply.GONE, "was interrupted");
    }
    return new Line(Reply.GONE, "stopped answering");
  }

  private void read() {
    boolean outOfMemory = false;
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        int mark = line.indexOf(WorkerProtocol.MARK);
        String[] parts =
            line.substring(mark < 0 ? 0 : mark + WorkerProtocol.MARK.length()).split(" ", 2);
        if (mark < 0) {
          outOfMemory |= line.contains("java.lang.OutOfMemoryError");
          System.err.println(line);
        } else if (parts.length == 2 && parts[1].endsWith(";")) {
          // Without its closing semicolon, the line was cut off by the JVM's death.
          String body = parts[1].substring(0, parts[1].length() - 1);
          replies.add(new Line(Reply.valueOf(parts[0]), body));
        }
      }
      int status = process.waitFor();
      replies.add(
          new Line(Reply.GONE, outOfMemory ? "ran out of memory" : "exited with status " + status));
    } catch (IOException | InterruptedException e) {
      replies.add(new Line(Reply.GONE, "could not be heard (" + e + ")"));
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
