package dev.orrery.internal.api;

/** The identity of a kind of fault. */
public interface FaultId {
  /** What results and stored plans call it, such as {@code power-loss}. */
  String label();
}
