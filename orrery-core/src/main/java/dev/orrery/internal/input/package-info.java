/** Reading what people type and save. */
@NullMarked
package dev.orrery.internal.input;

import org.jspecify.annotations.NullMarked;
