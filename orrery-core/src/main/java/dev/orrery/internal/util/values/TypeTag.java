package dev.orrery.internal.util.values;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A fixed number that stands for a class in fingerprints, in place of the hash of its name.
 * Fingerprints order a search's steps, so without it, renaming or moving one of the engine's
 * classes would change which walk a seed takes.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface TypeTag {
  /** Any number that no other class has. */
  long value();
}
