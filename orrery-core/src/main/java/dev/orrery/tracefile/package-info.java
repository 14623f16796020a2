/** The stored form of a trace. */
@NullMarked
package dev.orrery.tracefile;

import org.jspecify.annotations.NullMarked;
