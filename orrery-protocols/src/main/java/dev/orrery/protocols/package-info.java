/**
 * Two layers that wrap any node: {@link dev.orrery.protocols.Reliable} channels, and exact global
 * {@link dev.orrery.protocols.Snapshots}. Both are nodes themselves, so they run under every driver
 * and on a real network.
 */
@NullMarked
package dev.orrery.protocols;

import org.jspecify.annotations.NullMarked;
