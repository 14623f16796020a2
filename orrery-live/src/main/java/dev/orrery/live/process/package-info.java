/**
 * Real child processes that cannot hang their caller, fill its memory or outlive it. Start with
 * {@link dev.orrery.live.process.Command}.
 */
@NullMarked
package dev.orrery.live.process;

import org.jspecify.annotations.NullMarked;
