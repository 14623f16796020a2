/** An abstract spec of the {@code raft} example, and what the example's events mean in it. */
@NullMarked
package dev.orrery.examples.raftspec;

import org.jspecify.annotations.NullMarked;
