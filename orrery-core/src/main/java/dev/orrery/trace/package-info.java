/** Steps, and the versioned JSON Lines files that hold them. */
@NullMarked
package dev.orrery.trace;

import org.jspecify.annotations.NullMarked;
