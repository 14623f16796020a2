/**
 * Black-box conformance suites, written once and run against a fake in the simulated world or
 * against a real server. Write a {@link dev.orrery.suites.conform.SuiteDefinition}, and run it with
 * {@link dev.orrery.suites.conform.Conformance}.
 */
@NullMarked
package dev.orrery.suites.conform;

import org.jspecify.annotations.NullMarked;
