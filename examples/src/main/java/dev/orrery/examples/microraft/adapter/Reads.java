package dev.orrery.examples.microraft.adapter;

import io.microraft.Ordered;
import io.microraft.QueryPolicy;
import io.microraft.RaftNode;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Linearizable queries, whose signature changed after release 0.5. */
final class Reads {
  private static final Optional<Method> OLD_QUERY = oldQuery();

  private Reads() {}

  static CompletableFuture<? extends Ordered<?>> start(RaftNode raft) {
    if (OLD_QUERY.isEmpty()) {
      return raft.query(
          Register.READ, QueryPolicy.LINEARIZABLE, Optional.empty(), Optional.empty());
    }
    try {
      Object future = OLD_QUERY.get().invoke(raft, Register.READ, QueryPolicy.LINEARIZABLE, 0L);
      @SuppressWarnings("unchecked") // the type that 0.5 declares
      var typed = (CompletableFuture<Ordered<?>>) future;
      return typed;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot call " + OLD_QUERY.get(), e);
    }
  }

  private static Optional<Method> oldQuery() {
    try {
      return Optional.of(
          RaftNode.class.getMethod("query", Object.class, QueryPolicy.class, long.class));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }
}
