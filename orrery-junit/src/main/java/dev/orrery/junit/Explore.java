package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Searches every state of the system that the method declares, within its bounds. The system
 * properties {@code orrery.time}, {@code orrery.workers} and, for walks, {@code orrery.runs} and
 * {@code orrery.seed} override what is written here.
 *
 * <pre>{@code
 * @Explore
 * void survivesEveryOrder(World world) {
 *   var account = world.node("account", Account::new);
 *   var customer = world.node("customer", () -> new Customer(account.id()));
 *   world.action("pay", customer, Customer::pay).when(Customer::isIdle).atMost(2);
 *   world.network(Link.unordered().loss(0.2));
 *   world.always("no coin is made up", () -> account.state().balance() <= customer.state().paid());
 *   world.bounds().within(() -> world.inFlight().size() <= 3);
 * }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Test
@ExtendWith(OrreryExtension.class)
public @interface Explore {
  /** The most steps from the start, or the length of a walk. */
  int depth() default 0;

  /**
   * How long to search, such as {@code "30s"}. An exhaustive search that needs longer is
   * inconclusive.
   */
  String time() default "";

  /** Whether to search depth first, which takes least memory. */
  boolean depthFirst() default false;

  /** Whether states count as one if they differ only by a renaming of interchangeable nodes. */
  boolean symmetry() default false;

  /** Whether to leave out orders of steps that no safety property can tell apart. */
  boolean reduce() default false;

  /** Whether to leave out the {@code eventually} and {@code leadsTo} properties. */
  boolean safetyOnly() default false;

  /** How many random walks to take in place of an exhaustive search. */
  long walks() default 0;

  /** The seed of the walks, in hexadecimal. The default is a fresh one, which is printed. */
  String seed() default "";

  /** Parameters of the system, each as {@code "key=value"}. */
  String[] set() default {};
}
