package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Searches the system that the method declares at random. The system properties {@code
 * orrery.seed}, {@code orrery.runs}, {@code orrery.time} and {@code orrery.workers} override what
 * is written here, and {@code orrery.replay} replays a trace instead.
 *
 * <p>A method that takes no {@link dev.orrery.World} is an ordinary test. Each run then runs it as
 * a host, with its lifecycle methods and extensions, under another schedule of its threads.
 *
 * <pre>{@code
 * @Simulate(runs = 100)
 * void aClientGetsThrough(World world) {
 *   world.host("server", FirstHostTest::serve);
 *   NodeRef<Host> client = world.host("client", FirstHostTest::ask);
 *   world.allow(Fault.partition(), Fault.restart());
 *   world.eventually("the client has its answer", () -> client.state().has("answer", 42));
 * }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Test
@ExtendWith(OrreryExtension.class)
public @interface Simulate {
  /** How many runs. The default is 1,000, or no limit if {@link #time} is given. */
  long runs() default 0;

  /** How long to search, such as {@code "30s"}. */
  String time() default "";

  /**
   * How long to shrink a failure for, such as {@code "30s"}, or {@code "off"}. By default only a
   * number of runs limits it. The system property {@code orrery.shrink} overrides this.
   */
  String shrink() default "";

  /** The seed, in hexadecimal. The default is a fresh one, which is printed. */
  String seed() default "";

  /**
   * Whether to make a {@link dev.orrery.run.CrashSweep} of one run, in place of a random search. It
   * takes no {@link #runs}, and is inconclusive if {@link #time} cuts it short.
   */
  boolean crashSweep() default false;

  /** The same for a {@link dev.orrery.run.ClockSweep}. With both, one follows the other. */
  boolean clockSweep() default false;

  /** Parameters of the system, each as {@code "key=value"}. */
  String[] set() default {};
}
