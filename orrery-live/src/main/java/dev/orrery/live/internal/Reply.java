package dev.orrery.live.internal;

/** What came of waiting for a line from a child. */
public sealed interface Reply {
  /** A line, without its ending. */
  record Line(String text) implements Reply {}

  /** A line passed the {@link Command#outputLimit()}. The rest of that line is skipped. */
  record TooLong(int limit) implements Reply {}

  /** No whole line came in time. */
  record Silence() implements Reply {}

  /** The child's standard output is closed, and all its lines have been received. */
  record Closed() implements Reply {}
}
