/** Two-phase commit as Gray and Lamport model it, whose number of states is known. */
@NullMarked
package dev.orrery.examples.commit;

import org.jspecify.annotations.NullMarked;
