/**
 * The simulated disk.
 *
 * <p>It guarantees that synced content and synced names survive, that a write within one 512-byte
 * sector is atomic, and that a rename is atomic. On a power loss it loses, keeps, reorders or tears
 * everything else. On request it fills up, fails an operation or a sync, or flips a bit. It omits
 * latency, permissions, links and misdirected writes.
 */
@NullMarked
package dev.orrery.internal.disk;

import org.jspecify.annotations.NullMarked;
