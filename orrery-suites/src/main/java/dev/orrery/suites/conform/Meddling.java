package dev.orrery.suites.conform;

import dev.orrery.internal.clocks.Shift;

/**
 * What a run of a clock sweep does to one clock. A drift lasts for the whole run. A step is made
 * just before each operation from {@code first} up to {@code end}, counting from 0.
 */
record Meddling(String node, Shift shift, int first, int end) {
  long driftOf(String other) {
    return node.equals(other) && !shift.kind().isStep() ? shift.signed() : 0;
  }

  Meddling from(int operation) {
    return new Meddling(node, shift, operation, end);
  }

  Meddling upTo(int operation) {
    return new Meddling(node, shift, first, operation);
  }

  boolean stepsBefore(int operation) {
    return shift.kind().isStep() && first <= operation && operation < end;
  }
}
