/** The {@code redis-lease} conformance suite, which runs against a real Redis. */
@NullMarked
package dev.orrery.examples.redislease;

import org.jspecify.annotations.NullMarked;
