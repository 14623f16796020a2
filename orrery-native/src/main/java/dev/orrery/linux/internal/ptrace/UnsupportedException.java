package dev.orrery.linux.internal.ptrace;

/** A program has asked for something that is not simulated, which ends the run as an error. */
public final class UnsupportedException extends RuntimeException {
  /** Creates one for a thing such as {@code the system call mount}. */
  public UnsupportedException(String what) {
    super(what, null, false, false);
  }
}
