package dev.orrery.suites.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * A bounded queue of the lines of a stream, for one reader. When too much waits unread the writer
 * is held up, as a pipe would hold it, so no line is lost.
 */
final class LineQueue {
  /** What a waiting line costs beside its text, so that empty lines count too. */
  private static final int OVERHEAD = 64;

  private final int limit;
  private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
  private final Deque<ReadResult> waiting = new ArrayDeque<>();
  private long weight;
  private boolean skipping;
  private boolean ended;
  private boolean writerGone;

  LineQueue(int limit) {
    this.limit = limit;
  }

  synchronized void add(byte[] bytes, int length) throws InterruptedException {
    while (weight > limit && !writerGone) {
      wait();
    }
    for (int i = 0; i < length; i++) {
      if (bytes[i] == '\n') {
        endLine();
      } else if (!skipping && partial.size() == limit) {
        offer(new ReadResult.TooLong(limit));
        skipping = true;
      } else if (!skipping) {
        partial.write(bytes[i]);
      }
    }
  }

  private void endLine() {
    if (!skipping) {
      String text = partial.toString(UTF_8);
      offer(new ReadResult.Line(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text));
    }
    skipping = false;
    partial.reset();
  }

  private void offer(ReadResult reply) {
    waiting.add(reply);
    weight += weightOf(reply);
    notifyAll();
  }

  private static long weightOf(ReadResult reply) {
    return OVERHEAD + (reply instanceof ReadResult.Line line ? line.text().length() : 0L);
  }

  /** The writer is dead, so what is left is at most a pipe's worth: take it all in. */
  synchronized void writerGone() {
    writerGone = true;
    notifyAll();
  }

  synchronized void end() {
    if (partial.size() > 0) {
      endLine();
    }
    ended = true;
    notifyAll();
  }

  synchronized ReadResult next(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (waiting.isEmpty()) {
      long left = deadline - System.nanoTime();
      if (ended) {
        return new ReadResult.Closed();
      } else if (left <= 0) {
        return new ReadResult.Silence();
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    ReadResult reply = waiting.remove();
    weight -= weightOf(reply);
    notifyAll();
    return reply;
  }
}
