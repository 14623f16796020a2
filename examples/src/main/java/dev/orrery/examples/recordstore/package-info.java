/** The {@code record-store} conformance suite, and a fake store with flaws for it to catch. */
@NullMarked
package dev.orrery.examples.recordstore;

import org.jspecify.annotations.NullMarked;
