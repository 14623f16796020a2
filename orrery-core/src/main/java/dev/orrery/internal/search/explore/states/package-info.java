/**
 * A system as a graph of states, for exhaustive search.
 *
 * <p>A state is a short array of numbers, each naming an interned {@link
 * dev.orrery.internal.search.explore.states.StateComponent}: one for each node, three for what is
 * global, and one for each message in flight. What a node does with an input depends on nothing
 * else, so each handler runs once for each pair of local state and input, on the ordinary
 * simulator, and its outcomes are remembered.
 */
@NullMarked
package dev.orrery.internal.search.explore.states;

import org.jspecify.annotations.NullMarked;
