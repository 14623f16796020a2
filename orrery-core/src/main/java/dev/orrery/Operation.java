package dev.orrery;

/**
 * A client operation in progress. It can travel in messages, and only its own node can end it.
 *
 * @param client the node that invoked it
 * @param number rises with each of that node's operations, also across restarts. A simulated node
 *     counts from 1, and a live one from its wall clock
 */
public record Operation(NodeId client, long number) {
  @Override
  public String toString() {
    return client + "#" + number;
  }
}
