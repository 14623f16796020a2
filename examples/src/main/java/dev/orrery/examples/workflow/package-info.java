/**
 * A durable workflow engine, the mistakes that can be planted in it, and a corpus to judge it by.
 */
@NullMarked
package dev.orrery.examples.workflow;

import org.jspecify.annotations.NullMarked;
