/** Drives an implementation through the traces that Quint and Apalache write. */
@NullMarked
package dev.orrery.check.itf;

import org.jspecify.annotations.NullMarked;
