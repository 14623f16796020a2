package dev.orrery.check.transactions;

import dev.orrery.BadInputException;
import dev.orrery.check.transactions.Rules.Cycles;
import dev.orrery.check.transactions.Rules.Order;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An isolation level, as Adya defines it and Elle names it. */
public enum IsolationLevel {
  /** No cycle of writes (G0). */
  READ_UNCOMMITTED(Cycles.OF_WRITES, Order.NONE),
  /** Also no aborted or intermediate read, and no cycle of writes and reads (G1). */
  READ_COMMITTED(Cycles.OF_WRITES_AND_READS, Order.NONE),
  /** Also no lost update and no read skew. Write skew is allowed. */
  SNAPSHOT_ISOLATION(Cycles.WITHOUT_ADJACENT_RW, Order.NONE),
  /** Adya's: no cycle at all. What PostgreSQL calls so is {@link #SNAPSHOT_ISOLATION}. */
  REPEATABLE_READ(Cycles.ALL, Order.NONE),
  /**
   * No cycle at all. It differs from repeatable read only for predicates, which are not modelled.
   */
  SERIALIZABLE(Cycles.ALL, Order.NONE),
  /** {@link #READ_UNCOMMITTED}, in each process's order. */
  STRONG_SESSION_READ_UNCOMMITTED(Cycles.OF_WRITES, Order.PROCESS),
  /** {@link #READ_COMMITTED}, in each process's order. */
  STRONG_SESSION_READ_COMMITTED(Cycles.OF_WRITES_AND_READS, Order.PROCESS),
  /** {@link #SNAPSHOT_ISOLATION}, in each process's order. */
  STRONG_SESSION_SNAPSHOT_ISOLATION(Cycles.WITHOUT_ADJACENT_RW, Order.PROCESS),
  /** {@link #REPEATABLE_READ}, in each process's order. */
  STRONG_SESSION_REPEATABLE_READ(Cycles.ALL, Order.PROCESS),
  /** {@link #SERIALIZABLE}, in each process's order. */
  STRONG_SESSION_SERIALIZABLE(Cycles.ALL, Order.PROCESS),
  /** {@link #READ_UNCOMMITTED}, in real-time order. */
  STRONG_READ_UNCOMMITTED(Cycles.OF_WRITES, Order.REALTIME),
  /** {@link #READ_COMMITTED}, in real-time order. */
  STRONG_READ_COMMITTED(Cycles.OF_WRITES_AND_READS, Order.REALTIME),
  /** {@link #SNAPSHOT_ISOLATION}, in real-time order. */
  STRONG_SNAPSHOT_ISOLATION(Cycles.WITHOUT_ADJACENT_RW, Order.REALTIME),
  /** {@link #REPEATABLE_READ}, in real-time order. */
  STRONG_REPEATABLE_READ(Cycles.ALL, Order.REALTIME),
  /** {@link #SERIALIZABLE}, in real-time order. */
  STRICT_SERIALIZABLE(Cycles.ALL, Order.REALTIME);

  private final Cycles cycles;
  private final Order order;

  IsolationLevel(Cycles cycles, Order order) {
    this.cycles = cycles;
    this.order = order;
  }

  /**
   * The level of a name such as {@code read-committed}. {@code strong-serializable} is another name
   * for {@code strict-serializable}.
   */
  public static IsolationLevel named(String name) {
    List<String> names = Stream.of(values()).map(IsolationLevel::toString).toList();
    int index = names.indexOf(name.equals("strong-serializable") ? "strict-serializable" : name);
    if (index < 0) {
      throw BadInputException.unknown("isolation level", name, names);
    }
    return values()[index];
  }

  Rules rules() {
    return new Rules(cycles, order);
  }

  /** The name in lower case, with hyphens. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
