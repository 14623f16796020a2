package dev.orrery.evidence;

import java.util.List;

/** The client operations and the emitted events of one run. */
public record Evidence(History history, List<Event> events) {}
