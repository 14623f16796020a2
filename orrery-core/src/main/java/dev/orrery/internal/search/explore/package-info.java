/**
 * Searches the graph of a system's states: breadth first, depth first, by random walks, and for
 * fair loops.
 */
@NullMarked
package dev.orrery.internal.search.explore;

import org.jspecify.annotations.NullMarked;
