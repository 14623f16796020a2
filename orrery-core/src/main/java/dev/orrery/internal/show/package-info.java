/** Traces and results as text for people. */
@NullMarked
package dev.orrery.internal.show;

import org.jspecify.annotations.NullMarked;
