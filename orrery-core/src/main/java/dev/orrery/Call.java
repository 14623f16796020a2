package dev.orrery;

import org.jspecify.annotations.Nullable;

/**
 * The request of a client operation. Keys and values must be immutable.
 *
 * <p>A node records a write in the history, with a time-out:
 *
 * <pre>{@code
 * Operation operation = context.invoke(Call.of("write", value), ofSeconds(1));
 * }</pre>
 *
 * @param function such as {@code read}, {@code write} or {@code cas}
 * @param key the independent object it concerns, or null when there is just one
 * @param value its argument, if any
 */
public record Call(String function, @Nullable Object key, @Nullable Object value) {
  /** A call without an argument. */
  public static Call of(String function) {
    return new Call(function, null, null);
  }

  /** A call with an argument. */
  public static Call of(String function, @Nullable Object value) {
    return new Call(function, null, value);
  }

  /** This call, on one key. */
  public Call on(Object key) {
    return new Call(function, key, value);
  }
}
