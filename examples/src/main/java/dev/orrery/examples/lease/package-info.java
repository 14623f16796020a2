/** A lease server that trusts its wall clock. */
@NullMarked
package dev.orrery.examples.lease;

import org.jspecify.annotations.NullMarked;
