package dev.orrery.examples.lease;

import dev.orrery.Context;

/** The lease server with its bug fixed. */
public final class MonotonicLeaseServer extends LeaseServer {
  @Override
  long now(Context<LeaseMessage> context) {
    return context.nanoTime() / 1_000_000;
  }
}
