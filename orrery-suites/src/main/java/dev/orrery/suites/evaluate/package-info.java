/**
 * Crash-resume evaluation of workflow engines, simulated or real. An {@link
 * dev.orrery.suites.evaluate.EvaluationDefinition} declares the scenarios, an {@link
 * dev.orrery.suites.evaluate.Evaluation} runs them, and {@link dev.orrery.suites.evaluate.Bundles}
 * checks and compares what that leaves.
 */
@NullMarked
package dev.orrery.suites.evaluate;

import org.jspecify.annotations.NullMarked;
