/**
 * The Java memory model: what happens before what, data races, and the stale reads that they allow.
 */
@NullMarked
package dev.orrery.jvm.internal.memory;

import org.jspecify.annotations.NullMarked;
