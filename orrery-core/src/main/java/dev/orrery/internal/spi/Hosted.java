package dev.orrery.internal.spi;

import dev.orrery.Node;
import dev.orrery.NodeId;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A node that runs unmodified JVM code. Its state cannot be copied, so a world that has one cannot
 * be explored, and is shrunk and replayed by its plan. Its context is a {@link ParticipantContext}.
 *
 * @param <M> its packets
 */
public interface Hosted<M> extends Node<M> {
  /** Lets go of threads and other resources. Called at a crash or exit, and at the end of a run. */
  void discard();

  /** A packet that is answered even by a host that is down, as a kernel answers for a process. */
  interface Refusable {
    /** The answer. */
    Object refusal();
  }

  /** Asks the process to end, as SIGTERM does. */
  void terminate();

  /** Gives the packets with which the kernel closes the connections of a process that has died. */
  void closeConnections(BiConsumer<NodeId, Object> send);

  /** What it has published in this run. */
  PublishedValues values();

  /** Whether the user's code that it can reach has this string as a constant. */
  boolean mentions(String constant);

  /** Reports what can be judged only now that the run has ended. It is called on one that is up. */
  void finish();

  /** The real files and folders that it is made of, beside the test's own class path. */
  List<Path> inputs();
}
