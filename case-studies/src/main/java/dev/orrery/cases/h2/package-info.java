/** The H2 database under power loss. */
@NullMarked
package dev.orrery.cases.h2;

import org.jspecify.annotations.NullMarked;
