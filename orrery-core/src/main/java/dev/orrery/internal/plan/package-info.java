/** Plans: the explicit faults and actions of a simulated run, and carrying one out. */
@NullMarked
package dev.orrery.internal.plan;

import org.jspecify.annotations.NullMarked;
