/** Runs the comma-separated scenario files of CCF's own Raft tests. */
@NullMarked
package dev.orrery.examples.raft.ccf;

import org.jspecify.annotations.NullMarked;
