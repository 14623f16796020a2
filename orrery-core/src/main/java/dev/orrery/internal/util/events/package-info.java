/** Event logs as files: what nodes emitted, in JSON Lines, from simulated and live runs alike. */
@NullMarked
package dev.orrery.internal.util.events;

import org.jspecify.annotations.NullMarked;
