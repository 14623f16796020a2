/** MicroRaft with its own executor and clock, over sockets. */
@NullMarked
package dev.orrery.cases.microraft;

import org.jspecify.annotations.NullMarked;
