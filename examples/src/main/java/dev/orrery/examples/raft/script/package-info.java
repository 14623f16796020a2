/** Raft's own words for scenarios, on top of {@link dev.orrery.Script}. */
@NullMarked
package dev.orrery.examples.raft.script;

import org.jspecify.annotations.NullMarked;
