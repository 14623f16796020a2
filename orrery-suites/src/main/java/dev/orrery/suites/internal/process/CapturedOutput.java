package dev.orrery.suites.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;

/**
 * The output of a child process on one stream. All of it is kept up to a limit; past that, its
 * start and its end, with a count of the bytes between. Safe to read while the child writes.
 */
public final class CapturedOutput {
  private final int headLimit;
  private final int tailLimit;
  private final ByteArrayOutputStream head = new ByteArrayOutputStream();

  /** A ring, made when the head is full. */
  private byte[] tail = new byte[0];

  private long total;

  CapturedOutput(int limit) {
    tailLimit = limit / 2;
    headLimit = limit - tailLimit;
  }

  synchronized void add(byte[] bytes, int length) {
    int done = Math.min(length, headLimit - head.size());
    head.write(bytes, 0, done);
    total += done;
    if (done < length && tail.length == 0) {
      tail = new byte[tailLimit];
    }
    while (done < length) {
      int at = (int) ((total - headLimit) % tailLimit);
      int piece = Math.min(length - done, tailLimit - at);
      System.arraycopy(bytes, done, tail, at, piece);
      done += piece;
      total += piece;
    }
  }

  /** How many bytes were written, kept or not. */
  public synchronized long total() {
    return total;
  }

  /** How many bytes from the middle were not kept. */
  public synchronized long omitted() {
    return Math.max(0, total - headLimit - tailLimit);
  }

  /** The bytes kept, with a line in place of any that were {@link #omitted()}. */
  public synchronized byte[] bytes() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes(head.toByteArray());
    if (omitted() == 0) {
      all.write(tail, 0, (int) (total - head.size()));
    } else {
      int oldest = (int) ((total - headLimit) % tailLimit);
      all.writeBytes(("\n[" + omitted() + " bytes left out]\n").getBytes(UTF_8));
      all.write(tail, oldest, tailLimit - oldest);
      all.write(tail, 0, oldest);
    }
    return all.toByteArray();
  }

  /** The {@link #bytes()} as UTF-8. */
  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** The last lines that are not blank, each cut to a readable length, for a message. */
  public List<String> lastLines(int count) {
    List<String> lines = text().lines().filter(line -> !line.isBlank()).toList();
    return lines.subList(Math.max(0, lines.size() - count), lines.size()).stream()
        .map(line -> line.length() > 200 ? line.substring(0, 200) + "..." : line)
        .toList();
  }
}
