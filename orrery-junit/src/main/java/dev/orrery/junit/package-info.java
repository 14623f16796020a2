/**
 * JUnit Jupiter annotations for a method that takes a {@link dev.orrery.World}. The method is
 * called once for each run, from several threads, between one {@code @BeforeEach} and one
 * {@code @AfterEach}; so it must keep its state in local variables, and not in the test's fields.
 */
@NullMarked
package dev.orrery.junit;

import org.jspecify.annotations.NullMarked;
