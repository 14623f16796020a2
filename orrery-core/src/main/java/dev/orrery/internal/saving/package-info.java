/** Keeps the failures of a search on disk while it goes on. */
@NullMarked
package dev.orrery.internal.saving;

import org.jspecify.annotations.NullMarked;
