package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs the {@link dev.orrery.World#script() script} in the method, and nothing more.
 *
 * <pre>{@code
 * @Scenario
 * void aLostReceiptIsAskedForAgain(World world) {
 *   var account = world.node("account", Account::new);
 *   var customer = world.node("customer", () -> new Customer(account.id()));
 *
 *   Script script = world.script();
 *   script.startAll();
 *   script.call(customer, "pay", Customer::pay);
 *   script.deliver(Messages.link(customer, account));
 *   script.drop(Messages.link(account, customer));
 *   script.advance(Duration.ofSeconds(1));
 *   script.deliverUntilQuiet();
 *   script.expect("the balance", 1, account.state().balance());
 * }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Test
@ExtendWith(OrreryExtension.class)
public @interface Scenario {
  /**
   * A golden transcript to hold the scenario to, as a path from the module's directory. {@code
   * -Dorrery.update} writes it.
   */
  String transcript() default "";

  /** Parameters of the system, each as {@code "key=value"}. */
  String[] set() default {};
}
