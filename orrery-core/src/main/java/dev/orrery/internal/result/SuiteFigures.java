package dev.orrery.internal.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The figures of a conformance suite. */
public sealed interface SuiteFigures extends Figures {
  /** The suite's name. */
  record SuiteName(String suite) implements SuiteFigures {}

  /** What it ran against, in words. */
  record Against(String against) implements SuiteFigures {}

  /** How it went, in one line. */
  record Summary(String summary) implements SuiteFigures {}

  /** How many checks were made. */
  record Checks(long checks) implements SuiteFigures {}

  /** The numbers of the steps that failed. */
  record FailedSteps(List<Integer> failedSteps) implements SuiteFigures {}

  /** What came of each step, flaw or sweep. */
  record Cases(List<Case> results) implements SuiteFigures {}

  /** One of those. Only a step has a number and checks. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Case(
      String name,
      String outcome,
      double seconds,
      @Nullable String reason,
      @Nullable Integer step,
      @Nullable Integer checks) {}

  /** How many of the fake's flaws were caught at their step. */
  record Flaws(int flaws, int caught) implements SuiteFigures {}

  /** The checks that no flaw makes fail. */
  record Unexercised(List<StepCheck> unexercised) implements SuiteFigures {}

  /** A check of a step. */
  record StepCheck(int step, String name) {}

  /** The steps that the machine's own clock took during a real run. */
  record MachineClock(List<MachineClockStep> machineClockSteps) implements SuiteFigures {}

  /** One of those, with its time and its size. */
  record MachineClockStep(String at, long afterNanos, long nanos) {}

  /** The JUnit XML that was written. */
  record XmlFile(String junit) implements SuiteFigures {}
}
