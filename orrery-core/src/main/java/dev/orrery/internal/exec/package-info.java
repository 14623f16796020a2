/** Threads and child JVMs that run the user's code, and the watchdog over them. */
@NullMarked
package dev.orrery.internal.exec;

import org.jspecify.annotations.NullMarked;
