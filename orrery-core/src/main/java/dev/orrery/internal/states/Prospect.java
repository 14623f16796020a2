package dev.orrery.internal.states;

/**
 * Something that can happen in a state, before any handler has run to learn how it turns out.
 *
 * @param link the link of the message that it concerns, or -1
 * @param place its place among the state's prospects
 */
public record Prospect(Move.Kind kind, int link, int place) {}
