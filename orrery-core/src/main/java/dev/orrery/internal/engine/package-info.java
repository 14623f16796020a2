/** The simulator: the state of one run, the meaning of each step, and the event loop. */
@NullMarked
package dev.orrery.internal.engine;

import org.jspecify.annotations.NullMarked;
