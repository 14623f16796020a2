/**
 * Everything that names a MicroRaft type. These classes are compiled against the newest release and
 * loaded once for each release, so the rest of the examples must not refer to them.
 */
@NullMarked
package dev.orrery.examples.microraft.adapter;

import org.jspecify.annotations.NullMarked;
