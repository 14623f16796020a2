/** What evaluations and conformance suites share. Not part of the public API. */
@NullMarked
package dev.orrery.suites.internal;

import org.jspecify.annotations.NullMarked;
