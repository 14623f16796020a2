package dev.orrery.internal.campaign;

import dev.orrery.internal.engine.RunAudit;
import dev.orrery.internal.engine.SharedState;
import dev.orrery.internal.spi.Failure;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Chooses the runs that get a {@link RunAudit}, among those that one JVM makes of a campaign. */
public final class AuditSampler {
  private final AtomicBoolean begun = new AtomicBoolean();
  private final AtomicReference<@Nullable SharedState> atFirst = new AtomicReference<>();

  /** The first and the last, and ever fewer of those between that are run twice anyway. */
  boolean wants(long run, CampaignSpec spec) {
    return !begun.getAndSet(true)
        || run == spec.runs()
        || (run % Block.REPEAT_ONE_IN == 1 && Long.bitCount(run - 1) == 1);
  }

  /** The error if a run began with other state than the first that was audited. */
  @Nullable Failure check(RunAudit audit) {
    SharedState first = atFirst.compareAndExchange(null, audit.sharedState());
    return first == null
        ? null
        : first
            .firstDifference(audit.sharedState())
            .map(RunAudit::keptIn)
            .map(Failure::hiddenInput)
            .orElse(null);
  }
}
