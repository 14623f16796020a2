package dev.orrery;

import java.util.List;

/** The name of a node or host, and the address that messages are sent to. */
public record NodeId(String name) implements Addresses, Comparable<NodeId> {
  public NodeId {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a node's name cannot be empty");
    }
  }

  @Override
  public List<NodeId> ids() {
    return List.of(this);
  }

  @Override
  public int compareTo(NodeId other) {
    return name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return name;
  }
}
