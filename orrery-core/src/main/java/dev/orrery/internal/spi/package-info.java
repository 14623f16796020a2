/** What a kind of participant implements, and what the engine gives it in return. */
@NullMarked
package dev.orrery.internal.spi;

import org.jspecify.annotations.NullMarked;
