/** Writes traces in the formats of other tools. */
@NullMarked
package dev.orrery.check.export;

import org.jspecify.annotations.NullMarked;
