package dev.orrery.jvm.internal.os;

import dev.orrery.NodeId;
import java.util.function.BiConsumer;

/** What a process needs of its network. */
public interface NetworkStack {
  /** Takes a message from another host. */
  void receive(NodeId from, Object message);

  /** Whether any packet could still wake a thread. */
  boolean isReachable();

  /** When the oldest attempt to connect is given up, or {@link HostThread#NEVER}. */
  long nextTimeout();

  /** Gives up the attempts to connect whose time has run out. */
  void expire();

  /** Resets every connection with another host, as a failing switch or firewall may. */
  void resetConnectionsWith(NodeId peer);

  /** Tells the other ends that the process has died, as its kernel would. */
  void closeAll(BiConsumer<NodeId, Object> send);
}
