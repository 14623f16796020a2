/**
 * The simulated disk.
 *
 * <p>It guarantees that synced content and synced names survive, that a write within one 512-byte
 * sector is atomic, and that a rename is atomic. On a power loss it loses, keeps, reorders or tears
 * everything else, as far as its {@link dev.orrery.internal.disk.Durability} lets it. On request it
 * fills up, slows down, fails an operation or a sync, or flips a bit. It omits misdirected writes.
 *
 * <p>An exhaustive search hashes a node's disk by reflection, so a field that only hosts need is
 * {@link dev.orrery.Untracked}.
 */
@NullMarked
package dev.orrery.internal.disk;

import org.jspecify.annotations.NullMarked;
