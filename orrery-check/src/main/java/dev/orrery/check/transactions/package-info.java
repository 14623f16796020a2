/** Checks that transactions keep an isolation level. Start at {@link Isolation}. */
@NullMarked
package dev.orrery.check.transactions;

import org.jspecify.annotations.NullMarked;
