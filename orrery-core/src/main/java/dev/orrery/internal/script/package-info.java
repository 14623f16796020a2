/** The scenario driver: a script chooses every step. */
@NullMarked
package dev.orrery.internal.script;

import org.jspecify.annotations.NullMarked;
