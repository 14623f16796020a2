/** Measures speed and memory, each against a baseline from the same run. */
@NullMarked
package dev.orrery.benchmarks;

import org.jspecify.annotations.NullMarked;
