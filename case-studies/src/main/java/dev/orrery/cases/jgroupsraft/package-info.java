/** A jgroups-raft cluster with logs on disk. */
@NullMarked
package dev.orrery.cases.jgroupsraft;

import org.jspecify.annotations.NullMarked;
