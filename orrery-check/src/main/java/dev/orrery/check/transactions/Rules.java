package dev.orrery.check.transactions;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The demands of an isolation level, or the least that a level must demand to forbid an anomaly.
 *
 * @param cycles which cycles of dependencies are forbidden
 * @param order which order in time counts as a dependency too
 */
record Rules(Cycles cycles, Order order) {
  static final Rules ALWAYS = new Rules(Cycles.OF_WRITES, Order.NONE);
  static final Rules COMMITTED = new Rules(Cycles.OF_WRITES_AND_READS, Order.NONE);
  static final Rules SNAPSHOT = new Rules(Cycles.WITHOUT_ADJACENT_RW, Order.NONE);

  /** All rules, each before those that it includes. */
  static final List<Rules> STRONGEST_FIRST =
      Stream.of(Order.values())
          .flatMap(order -> Stream.of(Cycles.values()).map(cycles -> new Rules(cycles, order)))
          .sorted(Comparator.comparing(Rules::order).thenComparing(Rules::cycles).reversed())
          .toList();

  /** Sets of cycles, each holding the one before. */
  enum Cycles {
    OF_WRITES,
    OF_WRITES_AND_READS,
    WITHOUT_ADJACENT_RW,
    ALL
  }

  /** Orders, each holding the one before. */
  enum Order {
    NONE,
    PROCESS,
    REALTIME
  }

  /** Whether these forbid all that the others do. */
  boolean include(Rules others) {
    return cycles.compareTo(others.cycles) >= 0 && order.compareTo(others.order) >= 0;
  }

  /** The weakest rules that include both. */
  Rules and(Rules others) {
    return new Rules(
        cycles.compareTo(others.cycles) >= 0 ? cycles : others.cycles,
        order.compareTo(others.order) >= 0 ? order : others.order);
  }
}
