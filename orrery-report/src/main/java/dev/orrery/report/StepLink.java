package dev.orrery.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A line of the first screen, and the number of the step that it links to, if any. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record StepLink(@Nullable Long step, String text) {}
