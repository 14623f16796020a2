package dev.orrery.live;

/**
 * Counts of a live node's frames.
 *
 * @param sent messages handed to the network
 * @param received messages given to the node
 * @param unsent messages lost at the sender, because a connection was closed or a buffer full
 * @param malformed frames dropped because they could not be parsed as the declared type
 * @param oversized frames dropped for their size
 * @param unknown frames dropped because they named a version, sender, receiver or type not known
 */
public record Traffic(
    long sent, long received, long unsent, long malformed, long oversized, long unknown) {}
