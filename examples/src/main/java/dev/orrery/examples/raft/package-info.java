/**
 * Raft in the dialect of CCF, the Confidential Consortium Framework. Start reading at {@link
 * dev.orrery.examples.raft.RaftNode}; {@link dev.orrery.examples.raft.Raft} is the system to
 * search.
 */
@NullMarked
package dev.orrery.examples.raft;

import org.jspecify.annotations.NullMarked;
