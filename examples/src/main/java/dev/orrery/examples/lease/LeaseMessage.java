package dev.orrery.examples.lease;

import java.time.Duration;

/** What lease clients and the server say to each other. */
public sealed interface LeaseMessage {
  /** Asks for the lease. There is no reply while somebody has it. */
  record Acquire() implements LeaseMessage {}

  /** Grants the lease for a time. */
  record Granted(Duration term) implements LeaseMessage {}
}
