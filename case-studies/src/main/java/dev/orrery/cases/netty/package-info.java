/** An echo service on Netty. */
@NullMarked
package dev.orrery.cases.netty;

import org.jspecify.annotations.NullMarked;
