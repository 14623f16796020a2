/**
 * A random search as blocks of runs, which workers make and which can be stored, resumed and
 * merged.
 */
@NullMarked
package dev.orrery.internal.campaign;

import org.jspecify.annotations.NullMarked;
