/**
 * The classes that are copied into {@code java.base}, where rewritten code can call them. They run
 * while the JVM boots, so they have no static initialisers and use next to nothing of the JDK.
 */
@NullMarked
package dev.orrery.jvm.internal.boot;

import org.jspecify.annotations.NullMarked;
