package dev.orrery.internal.world;

/**
 * What a connection itself tells the far end about a crash. It travels like any message, so that no
 * node learns of a crash sooner than it could in reality.
 */
public sealed interface Signal {
  /** The sender's process died, and its kernel closed the connection. */
  record Closed() implements Signal {}

  /** The sender has started again, and has opened a new connection. */
  record Reopened() implements Signal {}
}
