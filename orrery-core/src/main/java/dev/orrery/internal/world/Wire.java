package dev.orrery.internal.world;

import dev.orrery.Latency;
import dev.orrery.Link;

/** A {@link Link} with its latencies in nanoseconds, as the hot path wants them. */
public record Wire(Link link, long min, long typical, long max) {
  static Wire of(Link link) {
    Latency latency = link.latency();
    return new Wire(
        link, latency.min().toNanos(), latency.typical().toNanos(), latency.max().toNanos());
  }
}
