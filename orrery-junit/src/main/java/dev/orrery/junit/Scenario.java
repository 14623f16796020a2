package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the {@link dev.orrery.World#script() script} in the method, and nothing more. */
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
