/** Reading what people type and save, and writing files for them. */
@NullMarked
package dev.orrery.internal.util.input;

import org.jspecify.annotations.NullMarked;
