package dev.orrery.internal.search.explore.states;

/**
 * A transition that is enabled in a state, before any handler has run to compute its outcomes.
 *
 * @param link the link of the message that it concerns, or -1
 * @param place its place among the state's enabled transitions
 */
public record EnabledTransition(StateTransition.Kind kind, int link, int place) {}
