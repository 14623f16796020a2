/** The least that a system can do, to measure the engine by. */
@NullMarked
package dev.orrery.examples.pingpong;

import org.jspecify.annotations.NullMarked;
