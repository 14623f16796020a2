package dev.orrery.suites.conform;

import dev.orrery.internal.runs.clock.ClockShift;

/**
 * The change that one run of a clock sweep makes to one clock. A drift lasts for the whole run. A
 * step is made just before each operation from {@code first} up to {@code end}, counting from 0.
 */
record ClockPerturbation(String node, ClockShift shift, int first, int end) {
  long driftOf(String other) {
    return node.equals(other) && !shift.kind().isStep() ? shift.signed() : 0;
  }

  ClockPerturbation from(int operation) {
    return new ClockPerturbation(node, shift, operation, end);
  }

  ClockPerturbation upTo(int operation) {
    return new ClockPerturbation(node, shift, first, operation);
  }

  boolean stepsBefore(int operation) {
    return shift.kind().isStep() && first <= operation && operation < end;
  }
}
