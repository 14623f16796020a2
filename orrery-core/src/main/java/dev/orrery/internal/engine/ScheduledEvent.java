package dev.orrery.internal.engine;

/** An event that can wait in a driver's queue. Its place is kept here to save an allocation. */
public abstract class ScheduledEvent {
  /** When it is due. The driver's to set. */
  long at;

  /** Orders things that are due together. The driver's to set. */
  long tie;

  /** False once it has happened or been called off. */
  public abstract boolean isPending();
}
