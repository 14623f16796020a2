/** What a run leaves behind for checks to read. Real systems can produce the same. */
@NullMarked
package dev.orrery.evidence;

import org.jspecify.annotations.NullMarked;
