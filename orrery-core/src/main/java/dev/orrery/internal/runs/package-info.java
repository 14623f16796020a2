/**
 * How other modules launch, probe and sweep a system. It is all that they see of the engine and the
 * searches.
 */
@NullMarked
package dev.orrery.internal.runs;

import org.jspecify.annotations.NullMarked;
