/**
 * What a test is written with. A {@link dev.orrery.SystemDefinition} declares {@link
 * dev.orrery.Node}s, faults and properties on a {@link dev.orrery.World}; every driver takes that
 * same function.
 */
@NullMarked
package dev.orrery;

import org.jspecify.annotations.NullMarked;
