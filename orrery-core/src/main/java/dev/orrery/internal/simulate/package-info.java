/** Random search: drawing plans, running them in blocks on many threads, and adding up. */
@NullMarked
package dev.orrery.internal.simulate;

import org.jspecify.annotations.NullMarked;
