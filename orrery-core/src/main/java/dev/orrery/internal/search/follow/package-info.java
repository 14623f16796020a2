/** Follows a given list of steps, and keeps the run one that the declared world allows. */
@NullMarked
package dev.orrery.internal.search.follow;

import org.jspecify.annotations.NullMarked;
