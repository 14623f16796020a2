package dev.orrery;

/** A message in flight. */
public interface Message {
  /** The sender. */
  NodeId from();

  /** The receiver. */
  NodeId to();

  /** Counts the messages from this sender to this receiver, from 1. */
  long number();

  /** What was sent, to be read only. */
  Object payload();
}
