/** A host's process: its threads, monitors, clocks and chance, and the hooks that lead there. */
@NullMarked
package dev.orrery.jvm.internal.runtime;

import org.jspecify.annotations.NullMarked;
