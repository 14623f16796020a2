/**
 * Linearizability of client histories: the check, its models, and the files that hold histories.
 */
@NullMarked
package dev.orrery.check.history;

import org.jspecify.annotations.NullMarked;
