/** The outcomes of searches and checks, and their text and JSON. */
@NullMarked
package dev.orrery.internal.result;

import org.jspecify.annotations.NullMarked;
