/**
 * What a clock sweep does to a clock and what it measures, whether its runs are simulated or real.
 */
@NullMarked
package dev.orrery.internal.runs.clock;

import org.jspecify.annotations.NullMarked;
