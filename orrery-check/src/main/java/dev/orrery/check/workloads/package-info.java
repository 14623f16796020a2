/** Checks of the standard workloads of stores and brokers. Start at {@link Workloads}. */
@NullMarked
package dev.orrery.check.workloads;

import org.jspecify.annotations.NullMarked;
