package dev.orrery.internal.spi;

/**
 * A message that is answered even by a participant that is down, as a kernel answers for a process.
 */
public interface Refusable {
  /** The answer. */
  Object refusal();
}
