package dev.orrery;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Node}'s handle on the world, through which it has all its effects. It may be used only
 * while one of that node's handlers or actions runs.
 *
 * <p>This sends a request, and has {@link Node#onTimer} called in a second:
 *
 * <pre>{@code
 * context.send(account, new Deposit(context.self().name(), paid));
 * context.setTimer("retry", Duration.ofSeconds(1));
 * }</pre>
 *
 * @param <M> the node's messages
 */
public interface Context<M> {
  /** This node. */
  NodeId self();

  /** The other nodes of the group that this node was declared in. */
  List<NodeId> peers();

  /** Sends a message, which must not be changed afterwards. */
  void send(NodeId to, M message);

  /** Sends a message to each of the {@link #peers()}. */
  default void broadcast(M message) {
    for (NodeId peer : peers()) {
      send(peer, message);
    }
  }

  /** Sets a timer on the monotonic clock. It fires once, and replaces any timer of that name. */
  default void setTimer(String name, Duration delay) {
    setTimer(name, delay, delay);
  }

  /**
   * Sets a timer with a random delay in a range. Prefer this to drawing the delay, since an
   * exhaustive search need not enumerate it.
   */
  void setTimer(String name, Duration min, Duration max);

  /** Cancels a timer, if it is set. */
  void cancelTimer(String name);

  /**
   * The monotonic clock, in nanoseconds from an origin that differs between nodes. It can drift.
   */
  long nanoTime();

  /** The wall clock. It can drift, and step either way. */
  Instant wallClock();

  /** This node's source of chance. */
  Choices random();

  /** This node's disk, which outlives a crash. */
  Disk disk();

  /** Logs an event for checks to read. */
  void emit(Record event);

  /**
   * Records the start of a client operation in the history. It ends as unknown if the time-out
   * passes, or this node crashes, before it is completed or failed.
   */
  Operation invoke(Call call, Duration timeout);

  /** Records the start of a client operation that has no time-out. */
  Operation invoke(Call call);

  /** Records that an operation took effect with this result. Ignored once it has ended. */
  void complete(Operation operation, @Nullable Object result);

  /** Records that an operation did not take effect and never will. Ignored once it has ended. */
  void fail(Operation operation);

  /** Records that an operation may take effect at any time, or never. Ignored once it has ended. */
  void abandon(Operation operation);

  /**
   * Whether the code at this named point should misbehave now, in some way that is legal but rare.
   * False unless the system allows {@link Fault#buggify()}, and then true in some runs only.
   */
  boolean buggify(String point);

  /** Asserts a property from inside a handler. It records a violation and does not throw. */
  void always(String property, boolean holds);

  /**
   * Marks a {@link World#sometimes(String) sometimes} property as reached if the condition holds.
   */
  void sometimes(String property, boolean holds);

  /** Ends this node's process with a status. Later effects of the running handler are discarded. */
  void exit(int status);
}
