package dev.orrery.internal.states;

import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.internal.values.Fingerprint;
import dev.orrery.internal.values.Mix;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One state of one node, and what is known of its future. */
final class Local extends Item {
  private record Identity(NodeId id, @Nullable Node<?> node, long time) {}

  final int index;
  final NodeId name;

  /** Never changed: handlers get a copy. Null while the node is down. */
  final @Nullable Node<?> node;

  final Surroundings surroundings;
  final boolean isUp;
  final boolean isPaused;

  /** The true time. Every node carries it, so that an outcome depends on nothing else. */
  final long time;

  /** What can happen here without a message, once a worker has worked that out. */
  volatile Option @Nullable [] options;

  /** It is immutable, and a worker that reads an old one merely computes an outcome again. */
  private Memo memo = Memo.EMPTY;

  Local(int index, NodeId name, @Nullable Node<?> node, Surroundings surroundings, long time) {
    this.index = index;
    this.name = name;
    this.node = node;
    this.surroundings = surroundings;
    this.isUp = surroundings.life.up();
    this.isPaused = surroundings.life.paused();
    this.time = time;
  }

  /**
   * The outcomes of an input that has been met before: a letter or a peer by its id, or a later
   * time.
   */
  Outcome @Nullable [] recall(long input) {
    return memo.get(input);
  }

  /** Whether an input is known to change nothing. */
  boolean ignores(long input) {
    return memo.isIdle(input);
  }

  synchronized Outcome[] remember(long input, Outcome[] outcomes) {
    Outcome[] first = memo.get(input);
    if (first == null) {
      memo = memo.with(input, outcomes);
    }
    return first == null ? outcomes : first;
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    return Mix.of(
        printOf.applyAsLong(new Identity(name, node, time)), surroundings.fingerprint(printOf));
  }

  /** Its surroundings have been interned, and need not be read again. */
  @Override
  long plainFingerprint() {
    return Mix.of(Fingerprint.of(new Identity(name, node, time)), surroundings.print);
  }
}
