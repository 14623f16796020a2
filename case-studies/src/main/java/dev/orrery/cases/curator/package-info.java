/** Curator's leader latch on a ZooKeeper server. */
@NullMarked
package dev.orrery.cases.curator;

import org.jspecify.annotations.NullMarked;
