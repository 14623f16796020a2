package dev.orrery;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks what does not affect what a node does, such as statistics and logging. A field is left out
 * of a state's identity in an exhaustive search, and out of traces. A method or constructor may
 * read the real clock, which is otherwise an error in code that a node can reach.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Untracked {}
