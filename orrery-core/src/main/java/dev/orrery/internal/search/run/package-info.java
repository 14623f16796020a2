/** Calling a system's definition, and running one plan on it. */
@NullMarked
package dev.orrery.internal.search.run;

import org.jspecify.annotations.NullMarked;
