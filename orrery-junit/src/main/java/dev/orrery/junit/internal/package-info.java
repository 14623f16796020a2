/** Runs JUnit tests that know nothing of Orrery as hosts, with JUnit itself inside the host. */
@NullMarked
package dev.orrery.junit.internal;

import org.jspecify.annotations.NullMarked;
