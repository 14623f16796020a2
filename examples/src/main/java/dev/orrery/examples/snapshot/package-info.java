/** Banks that transfer money, and audit it with exact global snapshots while it moves. */
@NullMarked
package dev.orrery.examples.snapshot;

import org.jspecify.annotations.NullMarked;
