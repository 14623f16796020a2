package dev.orrery.suites.internal.process;

/** The result of waiting for a line from a child process. */
public sealed interface ReadResult {
  /** A line, without its ending. */
  record Line(String text) implements ReadResult {}

  /** A line passed the {@link Command#outputLimit()}. The rest of that line is skipped. */
  record TooLong(int limit) implements ReadResult {}

  /** No whole line came in time. */
  record Silence() implements ReadResult {}

  /** The child's standard output is closed, and all its lines have been received. */
  record Closed() implements ReadResult {}
}
