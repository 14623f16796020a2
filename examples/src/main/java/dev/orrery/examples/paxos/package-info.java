/** Single-decree Paxos, with four classic mistakes to switch on. */
@NullMarked
package dev.orrery.examples.paxos;

import org.jspecify.annotations.NullMarked;
