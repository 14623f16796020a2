/** Random search: drawing plans, and checking and explaining their runs. */
@NullMarked
package dev.orrery.internal.search.random;

import org.jspecify.annotations.NullMarked;
