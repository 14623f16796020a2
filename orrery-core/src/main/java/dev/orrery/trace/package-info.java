/** Steps, and the traces that are made of them. */
@NullMarked
package dev.orrery.trace;

import org.jspecify.annotations.NullMarked;
