package dev.orrery.internal.engine;

import dev.orrery.internal.util.values.TypeTag;

/**
 * A notice of a crash that a connection itself gives the far end. It travels like any message, so
 * that no node learns of a crash sooner than it could in reality.
 */
public sealed interface ConnectionEvent {
  /** The sender's process died, and its kernel closed the connection. */
  @TypeTag(0xE58CFB8A2F22010BL)
  record Closed() implements ConnectionEvent {}

  /** The sender has started again, and has opened a new connection. */
  @TypeTag(0xD5937F654AC775A1L)
  record Reopened() implements ConnectionEvent {}
}
