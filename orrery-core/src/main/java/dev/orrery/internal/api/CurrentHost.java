package dev.orrery.internal.api;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * The lookup behind {@code ThisHost.get()}. A runtime of hosts fills it in before any host starts.
 */
public final class CurrentHost {
  private static volatile Supplier<Optional<?>> source = Optional::empty;

  private CurrentHost() {}

  /** The handle of the host whose code the calling thread is running. */
  public static <T> Optional<T> get(Class<T> type) {
    return source.get().map(type::cast);
  }

  public static void install(Supplier<Optional<?>> runtime) {
    source = runtime;
  }
}
