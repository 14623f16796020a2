package dev.orrery.internal.search.random;

import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.spi.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A run that did not pass.
 *
 * @param run its number in the campaign, from 1
 * @param plan null if it failed in the system's script, before there was one, or killed its JVM
 * @param steps how many it took
 */
public record FailingRun(long run, long seed, @Nullable Plan plan, Failure failure, long steps) {}
