/** Released libraries that run unmodified, as hosts. */
@NullMarked
package dev.orrery.cases;

import org.jspecify.annotations.NullMarked;
