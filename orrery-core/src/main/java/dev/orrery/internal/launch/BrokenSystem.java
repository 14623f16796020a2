package dev.orrery.internal.launch;

import dev.orrery.internal.world.Stacks;

/** A system's definition threw, so there is nothing to run. */
public final class BrokenSystem extends RuntimeException {
  BrokenSystem(Throwable cause) {
    super("the system's definition threw " + Stacks.describe(cause), cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
