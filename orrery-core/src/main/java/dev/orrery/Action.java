package dev.orrery;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * A step that a node may take unprompted, such as a client's next request. A simulation takes it at
 * random moments; an exhaustive search takes it whenever it is enabled.
 *
 * <p>Here idle customers pay at moments that the search picks, up to ten times:
 *
 * <pre>{@code
 * world.action("pay", customers, Customer::pay).when(Customer::isIdle).atMost(10);
 * }</pre>
 *
 * @param <N> the class of the nodes that take it
 */
public interface Action<N> {
  /** Enables it only on a node that meets a condition, which must read that node alone. */
  Action<N> when(Predicate<? super N> condition);

  /** The usual time between attempts in a simulation, over all its nodes. Runs vary around it. */
  Action<N> every(Duration mean);

  /** Limits how often it is taken in one run, over all its nodes together. */
  Action<N> atMost(int times);

  /**
   * Promises that it is taken if it stays enabled (weak fairness). In a simulation it then goes on
   * after faults stop, where other actions cease.
   */
  Action<N> fair();
}
