/** Path-vector routing between relays, whose safety rests on a timer. */
@NullMarked
package dev.orrery.examples.routes;

import org.jspecify.annotations.NullMarked;
