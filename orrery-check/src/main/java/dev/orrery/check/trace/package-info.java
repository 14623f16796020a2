/** Trace validation: whether some behaviour of a spec explains what an implementation logged. */
@NullMarked
package dev.orrery.check.trace;

import org.jspecify.annotations.NullMarked;
