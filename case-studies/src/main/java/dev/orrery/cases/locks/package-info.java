/** Distributed locks on Redis, ZooKeeper and a database. */
@NullMarked
package dev.orrery.cases.locks;

import org.jspecify.annotations.NullMarked;
