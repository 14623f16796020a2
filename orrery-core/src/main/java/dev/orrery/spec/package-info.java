/** Specs: small state machines that say what a system may do. */
@NullMarked
package dev.orrery.spec;

import org.jspecify.annotations.NullMarked;
