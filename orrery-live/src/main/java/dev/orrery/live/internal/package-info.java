/**
 * Real child processes that cannot hang their caller, fill its memory or outlive it. Start with
 * {@link dev.orrery.live.internal.Command}.
 */
@NullMarked
package dev.orrery.live.internal;

import org.jspecify.annotations.NullMarked;
