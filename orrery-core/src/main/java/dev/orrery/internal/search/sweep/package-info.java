/** Sweeps: one run without faults, made again and again with one fault placed at each point. */
@NullMarked
package dev.orrery.internal.search.sweep;

import org.jspecify.annotations.NullMarked;
