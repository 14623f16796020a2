/**
 * Verifies global snapshots from the events that nodes logged. It knows those events by their names
 * and fields alone, and shares no code with the protocol that emits them.
 */
@NullMarked
package dev.orrery.check.cut;

import org.jspecify.annotations.NullMarked;
