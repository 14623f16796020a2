package dev.orrery.examples.lease;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Grants a lease to one client at a time, and tells when it has run out by the wall clock. */
public class LeaseServer implements Node<LeaseMessage> {
  static final Duration TERM = Duration.ofSeconds(10);

  private record View(@Nullable NodeId holder) {}

  private @Nullable NodeId holder;
  private long freeAt = Long.MIN_VALUE;
  private int grants;

  /** How many leases it has granted since it started. */
  public int grants() {
    return grants;
  }

  /** The time in milliseconds. This is the bug: a wall clock can jump past the end of a lease. */
  long now(Context<LeaseMessage> context) {
    return context.wallClock().toEpochMilli();
  }

  @Override
  public void onStart(Context<LeaseMessage> context) {
    if (context.disk().exists("started")) {
      // It may have granted a lease just before it crashed.
      freeAt = now(context) + TERM.toMillis();
    } else {
      context.disk().write("started", new byte[0]);
    }
  }

  @Override
  public void onMessage(Context<LeaseMessage> context, NodeId from, LeaseMessage message) {
    long now = now(context);
    if (now >= freeAt) {
      holder = from;
      freeAt = now + TERM.toMillis();
      grants++;
      context.send(from, new LeaseMessage.Granted(TERM));
    }
  }

  @Override
  public Record view() {
    return new View(holder);
  }
}
