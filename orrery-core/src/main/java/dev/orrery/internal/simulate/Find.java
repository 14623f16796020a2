package dev.orrery.internal.simulate;

import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.world.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A run that did not pass.
 *
 * @param run its number in the campaign, from 1
 * @param plan null if it failed in the system's script, before there was one, or killed its JVM
 * @param steps how many it took
 */
public record Find(long run, long seed, @Nullable Plan plan, Failure failure, long steps) {}
