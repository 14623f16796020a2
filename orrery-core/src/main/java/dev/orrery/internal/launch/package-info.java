/** Calls a system's definition, and its script if it has one, to get a machine for a driver. */
@NullMarked
package dev.orrery.internal.launch;

import org.jspecify.annotations.NullMarked;
