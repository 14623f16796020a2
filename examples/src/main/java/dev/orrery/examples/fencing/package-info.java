/** A lock server with fencing tokens, and the driver that holds it to a Quint spec's traces. */
@NullMarked
package dev.orrery.examples.fencing;

import org.jspecify.annotations.NullMarked;
