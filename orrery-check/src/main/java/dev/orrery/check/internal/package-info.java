/** Reading of text and JSON, shared by the checkers. Not part of the public API. */
@NullMarked
package dev.orrery.check.internal;

import org.jspecify.annotations.NullMarked;
