/** A small write-ahead log, with the mistakes that a crash sweep is there to find. */
@NullMarked
package dev.orrery.examples.wal;

import org.jspecify.annotations.NullMarked;
