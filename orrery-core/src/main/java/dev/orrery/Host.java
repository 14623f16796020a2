package dev.orrery;

import java.util.List;
import java.util.Optional;

/**
 * A host, as properties and scripts see it: ordinary JVM code with its own threads, sockets and
 * files. They see what it publishes through {@link ThisHost}, and never its objects.
 *
 * <pre>{@code
 * world.host("server", FirstHostTest::serve);
 * NodeRef<Host> client = world.host("client", FirstHostTest::ask);
 * world.allow(Fault.partition(), Fault.restart());
 * world.eventually("the client has its answer", () -> client.state().has("answer", 42));
 * }</pre>
 */
public interface Host extends Node<Object> {
  /** What it last published under a key. A host that is down keeps its values until it starts. */
  <T> Optional<T> value(String key, Class<T> type);

  /**
   * Whether what it last published under a key equals this.
   *
   * @throws IllegalArgumentException if they are numbers of two types, which are never equal
   */
  default boolean has(String key, Object expected) {
    Object actual = value(key, Object.class).orElse(null);
    if (actual instanceof Number
        && expected instanceof Number
        && actual.getClass() != expected.getClass()) {
      throw new IllegalArgumentException(
          "'"
              + key
              + "' was published as "
              + actual.getClass().getSimpleName()
              + ", and can never equal the "
              + expected.getClass().getSimpleName()
              + " "
              + expected);
    }
    return expected.equals(actual);
  }

  /** The last thousand lines that it printed, over all its lives. */
  List<String> output();

  /**
   * Hands it a value for {@link ThisHost#receive}. Call this from a {@link World#action} or from
   * {@link Script#call}.
   */
  void tell(Object value);
}
