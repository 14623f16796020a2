/** Embedded stores whose process dies, or whose machine loses power. */
@NullMarked
package dev.orrery.cases.embedded;

import org.jspecify.annotations.NullMarked;
