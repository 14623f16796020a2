/** Pools of JDBC connections, over a database that comes and goes. */
@NullMarked
package dev.orrery.cases.pools;

import org.jspecify.annotations.NullMarked;
