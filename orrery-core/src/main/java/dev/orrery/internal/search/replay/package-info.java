/** Replays a trace: strictly, leniently or by its plan. */
@NullMarked
package dev.orrery.internal.search.replay;

import org.jspecify.annotations.NullMarked;
