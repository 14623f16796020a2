package dev.orrery.internal.world;

import dev.orrery.Node;

/**
 * A node that runs unmodified JVM code. Its state cannot be copied, so a world that has one cannot
 * be explored, and is shrunk and replayed by its plan. Its context is a {@link HostContext}.
 *
 * @param <M> its packets
 */
public interface Hosted<M> extends Node<M> {
  /** Lets go of threads and other resources. Called at a crash or exit, and at the end of a run. */
  void discard();
}
