/** The natural course of a run: messages arrive after their latency, and timers fire when due. */
@NullMarked
package dev.orrery.internal.clockwork;

import org.jspecify.annotations.NullMarked;
