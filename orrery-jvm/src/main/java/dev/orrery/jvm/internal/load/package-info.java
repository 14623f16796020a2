/** Loads and rewrites the classes of hosts. */
@NullMarked
package dev.orrery.jvm.internal.load;

import org.jspecify.annotations.NullMarked;
