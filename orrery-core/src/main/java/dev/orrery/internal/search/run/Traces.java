package dev.orrery.internal.search.run;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.trace.Trace;
import org.jspecify.annotations.Nullable;

/** Makes the trace of a run from what its simulator recorded. */
public final class Traces {
  private Traces() {}

  /** The trace of a recorded run that started from this header. */
  public static Trace of(Trace.Header header, Simulator simulator, @Nullable Failure failure) {
    String hash = Mix.hex(simulator.hash());
    Trace.Outcome outcome =
        failure == null
            ? new Trace.Outcome(null, "", hash, null)
            : new Trace.Outcome(
                failure.isViolation() ? failure.property() : null,
                failure.reason(),
                hash,
                failure.detail());
    return new Trace(header, requireNonNull(simulator.recorder()).entries(), outcome);
  }
}
