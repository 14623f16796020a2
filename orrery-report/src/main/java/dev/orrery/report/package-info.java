/** One self-contained HTML file that shows a result and its evidence. */
@NullMarked
package dev.orrery.report;

import org.jspecify.annotations.NullMarked;
