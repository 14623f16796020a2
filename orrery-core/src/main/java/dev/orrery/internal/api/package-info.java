/**
 * What the types of the public API hold for the engine. It depends on nothing, so both can use it.
 */
@NullMarked
package dev.orrery.internal.api;

import org.jspecify.annotations.NullMarked;
