/** Runs a system under a driver from Java. The command line and the JUnit annotations use this. */
@NullMarked
package dev.orrery.run;

import org.jspecify.annotations.NullMarked;
