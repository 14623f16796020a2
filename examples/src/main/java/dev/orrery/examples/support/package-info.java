/** What several examples need. */
@NullMarked
package dev.orrery.examples.support;

import org.jspecify.annotations.NullMarked;
