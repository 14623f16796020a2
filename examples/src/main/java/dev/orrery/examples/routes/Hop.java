package dev.orrery.examples.routes;

/** A node, the neighbour that it learnt the route from, and the generation of their connection. */
record Hop(int node, int from, int generation) {
  /** The name of the timer that keeps this hop remembered once it is dead. */
  String timer() {
    return Suspicions.HOP_TIMER + this;
  }

  /** Such as {@code 1-3}, or {@code 1-3#2} once the connection has reopened twice. */
  @Override
  public String toString() {
    return from + arrival();
  }

  String arrival() {
    return "-" + node + (generation == 0 ? "" : "#" + generation);
  }
}
