package dev.orrery;

import java.util.List;
import java.util.Optional;

/**
 * A host, as properties and scripts see it: ordinary JVM code with its own threads, sockets and
 * files. They see what it publishes through {@link ThisHost}, and never its objects.
 */
public interface Host extends Node<Object> {
  /** What it last published under a key. A host that is down keeps its values until it starts. */
  <T> Optional<T> value(String key, Class<T> type);

  /** Whether what it last published under a key equals this. */
  default boolean has(String key, Object expected) {
    return value(key, Object.class).filter(expected::equals).isPresent();
  }

  /** The last thousand lines that it printed, over all its lives. */
  List<String> output();

  /**
   * Hands it a value for {@link ThisHost#receive}. Call this from a {@link World#action} or from
   * {@link Script#call}.
   */
  void tell(Object value);
}
