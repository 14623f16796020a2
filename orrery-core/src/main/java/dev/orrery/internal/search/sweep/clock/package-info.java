/** The clock sweep, and the search for margins that simulated and real sweeps share. */
@NullMarked
package dev.orrery.internal.search.sweep.clock;

import org.jspecify.annotations.NullMarked;
