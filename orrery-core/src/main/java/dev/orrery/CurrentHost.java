package dev.orrery;

import java.util.Optional;
import java.util.function.Supplier;

/** Where {@link ThisHost#get} looks. The runtime of hosts fills it in before any host starts. */
final class CurrentHost {
  private static volatile Supplier<Optional<ThisHost>> source = Optional::empty;

  private CurrentHost() {}

  static ThisHost get() {
    return source
        .get()
        .orElseThrow(
            () -> new IllegalStateException("only the code that a host runs can ask for ThisHost"));
  }

  /** Called by reflection, which keeps it out of the public API. */
  static void install(Supplier<Optional<ThisHost>> runtime) {
    source = runtime;
  }
}
