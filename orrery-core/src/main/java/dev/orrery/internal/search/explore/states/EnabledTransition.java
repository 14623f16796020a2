package dev.orrery.internal.search.explore.states;

/**
 * A transition that is enabled in a state, before any handler has run to compute its outcomes.
 *
 * @param link the link of the message that it concerns, or -1
 * @param place its place among the state's enabled transitions
 * @param delivered the number of the message, if it is a delivery; else -1
 */
public record EnabledTransition(StateTransition.Kind kind, int link, int place, int delivered) {}
