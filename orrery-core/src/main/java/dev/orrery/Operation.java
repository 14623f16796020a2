package dev.orrery;

/**
 * A client operation in progress. It can travel in messages, and only its own node can end it.
 *
 * @param client the node that invoked it
 * @param number counts that node's operations from 1, across restarts
 */
public record Operation(NodeId client, long number) {
  @Override
  public String toString() {
    return client + "#" + number;
  }
}
