package dev.orrery.internal.disk;

/**
 * A sync that has begun. It covers what had been changed by then, and nothing that comes while it
 * runs.
 *
 * @param from the first byte that it covers, which starts a block
 * @param to the byte after the last
 * @param upTo the serial number of the last change that it covers
 * @param journalUpTo that up to which it commits a {@link Journal}
 */
public record Sync(Inode inode, long from, long to, long upTo, long journalUpTo) {}
