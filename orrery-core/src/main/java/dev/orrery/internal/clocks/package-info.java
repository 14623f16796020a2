/** The clock sweep, and the search for margins that simulated and real sweeps share. */
@NullMarked
package dev.orrery.internal.clocks;

import org.jspecify.annotations.NullMarked;
