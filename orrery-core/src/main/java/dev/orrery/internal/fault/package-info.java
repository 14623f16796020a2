/** One class for each kind of fault, and the injector that places faults in a run. */
@NullMarked
package dev.orrery.internal.fault;

import org.jspecify.annotations.NullMarked;
