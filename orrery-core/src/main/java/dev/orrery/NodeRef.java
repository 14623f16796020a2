package dev.orrery;

import java.time.Instant;
import java.util.OptionalInt;

/**
 * One declared node, as properties and scripts see it. Other nodes know only its {@link #id()}.
 *
 * <pre>{@code
 * var account = world.node("account", Account::new);
 * var customer = world.node("customer", () -> new Customer(account.id()));
 * world.action("pay", customer, Customer::pay).when(Customer::isIdle).atMost(2);
 * world.network(Link.unordered().loss(0.2));
 * world.always("no coin is made up", () -> account.state().balance() <= customer.state().paid());
 * }</pre>
 *
 * @param <N> the node's class
 */
public interface NodeRef<N> extends NodeGroup<N> {
  /** Its address. */
  NodeId id();

  /** The node itself, to be read only. While it is down this is a new one that has not started. */
  N state();

  /** Whether it has started and not crashed or exited since. */
  boolean isUp();

  /**
   * Whether the queries of a group count it. They count one that is up, and a host that has ended
   * by itself, which keeps what it published until its machine loses power.
   */
  boolean isPresent();

  /** Whether it was left out when the rest healed; see {@link Fault#lostForGood()}. */
  boolean isLost();

  /** The status it {@link Context#exit exited} with, unless it has started again since. */
  OptionalInt exitStatus();

  /** What its monotonic clock reads now. */
  long nanoTime();

  /** What its wall clock reads now. */
  Instant wallClock();

  /** Its disk, to be read only. No disk fault strikes these reads. */
  Disk disk();
}
