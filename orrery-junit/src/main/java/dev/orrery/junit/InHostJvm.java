package dev.orrery.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs plain tests in the JVM that can run hosts, for those that call a driver such as {@link
 * dev.orrery.run.Simulation} themselves. {@link Simulate} and {@link Scenario} need no such mark.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(WorkerExtension.class)
public @interface InHostJvm {}
