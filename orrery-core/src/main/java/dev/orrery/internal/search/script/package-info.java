/** The scenario driver: a script chooses every step. */
@NullMarked
package dev.orrery.internal.search.script;

import org.jspecify.annotations.NullMarked;
