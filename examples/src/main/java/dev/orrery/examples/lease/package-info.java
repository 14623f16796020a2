/** A lease server that trusts its wall clock: the README's example. */
@NullMarked
package dev.orrery.examples.lease;

import org.jspecify.annotations.NullMarked;
