package dev.orrery.report;

import org.jspecify.annotations.Nullable;

/** A line of the first screen, and the number of the step that it links to, if any. */
record StepLink(@Nullable Long step, String text) {}
