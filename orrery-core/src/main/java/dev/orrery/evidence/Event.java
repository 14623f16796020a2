package dev.orrery.evidence;

/**
 * An event that a node logged.
 *
 * @param step the step of the trace in which it did, or zero where there is no trace
 */
public record Event(String node, long step, Record value) {}
