/** Writes traces in the formats of other tools. */
@NullMarked
package dev.orrery.check.internal.export;

import org.jspecify.annotations.NullMarked;
