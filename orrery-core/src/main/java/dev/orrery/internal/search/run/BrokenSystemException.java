package dev.orrery.internal.search.run;

import dev.orrery.internal.util.code.StackTraces;

/** A system's definition threw, so there is nothing to run. */
public final class BrokenSystemException extends RuntimeException {
  BrokenSystemException(Throwable cause) {
    super("the system's definition threw " + StackTraces.describe(cause), cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
