/**
 * Real child processes that cannot hang their caller, fill its memory or outlive it. Start with
 * {@link dev.orrery.suites.internal.process.Command}.
 */
@NullMarked
package dev.orrery.suites.internal.process;

import org.jspecify.annotations.NullMarked;
