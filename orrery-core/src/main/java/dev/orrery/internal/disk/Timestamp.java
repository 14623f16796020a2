package dev.orrery.internal.disk;

/**
 * The moment of a change.
 *
 * @param serial its place among all changes to the disk
 * @param nanos its true time, which no fault of a clock moves
 */
record Timestamp(long serial, long nanos) {}
