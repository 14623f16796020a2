package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Replays saved traces as regression tests, which fail while the bug is there and pass once it is
 * fixed. Beside another of these annotations, the traces are replayed first.
 *
 * <p>Here the constant is the path of a trace or a folder, such as {@code "src/test/traces"}:
 *
 * <pre>{@code
 * @Pinned(PINNED)
 * void pinned(World world) {
 *   counter(world);
 * }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Test
@ExtendWith(OrreryExtension.class)
public @interface Pinned {
  /** Trace files, or directories of {@code .jsonl} files, as paths from the module's directory. */
  String[] value();

  /** Parameters that override those in the traces, each as {@code "key=value"}. */
  String[] set() default {};
}
