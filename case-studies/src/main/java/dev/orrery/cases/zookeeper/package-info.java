/** A ZooKeeper ensemble and its clients. */
@NullMarked
package dev.orrery.cases.zookeeper;

import org.jspecify.annotations.NullMarked;
