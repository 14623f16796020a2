/**
 * Runs unchanged nodes on real sockets, timers and files; start at {@link
 * dev.orrery.live.LiveNode}.
 */
@NullMarked
package dev.orrery.live;

import org.jspecify.annotations.NullMarked;
