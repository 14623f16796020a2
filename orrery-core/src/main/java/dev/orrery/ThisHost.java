package dev.orrery;

import dev.orrery.internal.api.CurrentHost;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The handle through which the code in a {@link Host} speaks to the test. Any of its threads may
 * call these methods.
 *
 * <p>Values cross between a host and the test as copies. They may be primitives, strings, enums,
 * the JDK's immutable value types, and records, lists, sets, maps and arrays of these.
 *
 * <p>This publishes an answer, which a property can then ask for with {@link Host#has}:
 *
 * <pre>{@code
 * try (Socket socket = new Socket("server", 7000)) {
 *   socket.setSoTimeout(1_000);
 *   ThisHost.get().publish("answer", socket.getInputStream().read());
 * } catch (IOException e) {
 *   System.out.println("will try again after " + e);
 * }
 * }</pre>
 */
public interface ThisHost {
  /** The host whose code is running. */
  static ThisHost get() {
    return CurrentHost.get(ThisHost.class)
        .orElseThrow(
            () -> new IllegalStateException("only the code that a host runs can ask for ThisHost"));
  }

  /** Its name, which is also the name that other hosts look up to reach it. */
  String name();

  /** The names of the hosts of the group that it was declared in, itself included, in order. */
  List<String> group();

  /** How often it has started in this run, counting this time. */
  int starts();

  /** Shows a value to properties and in traces, until the next under that key. Null removes it. */
  void publish(String key, @Nullable Object value);

  /** Waits for the next value from {@link Host#tell}. */
  <T> T receive(Class<T> type) throws InterruptedException;

  /** Logs an event for checks to read. */
  void emit(Record event);

  /**
   * Records the start of a client operation. It ends as unknown if this host goes down first. In
   * the history each thread is a process: the main one has the host's name, and others are numbered
   * in the order of their starts, as in {@code client/2}.
   */
  Operation invoke(Call call);

  /** Records that an operation took effect with this result. */
  void complete(Operation operation, @Nullable Object result);

  /** Records that an operation did not take effect and never will. */
  void fail(Operation operation);

  /** Records that an operation may take effect at any time, or never. */
  void abandon(Operation operation);

  /** Asserts a property. If it does not hold the run ends here, as a violation. */
  void always(String property, boolean holds);

  /** Marks a {@link World#sometimes(String) sometimes} property as reached if it holds. */
  void sometimes(String property, boolean holds);

  /** See {@link Context#buggify}. */
  boolean buggify(String point);
}
