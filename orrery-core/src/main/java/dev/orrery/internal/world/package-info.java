/**
 * The simulated world: what a system declared, the state it is in, and the meaning of each step.
 * Nothing here chooses a step.
 */
@NullMarked
package dev.orrery.internal.world;

import org.jspecify.annotations.NullMarked;
