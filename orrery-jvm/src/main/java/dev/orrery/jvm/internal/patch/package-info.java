/** Rewrites the JDK's classes, once for each JDK, so that they call the simulation's hooks. */
@NullMarked
package dev.orrery.jvm.internal.patch;

import org.jspecify.annotations.NullMarked;
