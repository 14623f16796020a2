package dev.orrery.jvm.internal.patch;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public static method a hook on methods of the JDK. It is called only inside the
 * simulation, and runs outside it unless it says otherwise.
 *
 * <p>Its parameters are the simulated thread; for {@link Kind#AFTER} the result, if there is one;
 * the receiver, if there is one; and the arguments. It may leave off any number at the end, and
 * take a type that it cannot name as {@code Object}.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Hook {
  /** When a hook runs. A native method can only be replaced. */
  enum Kind {
    INSTEAD,
    BEFORE,
    AFTER
  }

  /** The methods, each as {@code java/lang/Thread.start0}, with a descriptor if overloaded. */
  String[] value();

  /** When it runs. */
  Kind kind() default Kind.INSTEAD;

  /** A method beside the hook, with parameters by the same rule, that says whether to replace. */
  String when() default "";

  /** Whether it runs inside the simulation, as it must to call a host's code. */
  boolean inside() default false;
}
