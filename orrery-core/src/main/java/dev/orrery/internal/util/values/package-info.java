/** Hashing, copying and showing users' objects by reflection, and the seeded generator. */
@NullMarked
package dev.orrery.internal.util.values;

import org.jspecify.annotations.NullMarked;
