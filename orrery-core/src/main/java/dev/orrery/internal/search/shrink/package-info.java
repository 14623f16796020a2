/** Cuts a failing run down to a small one that breaks the same property in the same world. */
@NullMarked
package dev.orrery.internal.search.shrink;

import org.jspecify.annotations.NullMarked;
