package dev.orrery.check.cut;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.util.values.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The logs of all the nodes of one run. */
final class Run {
  private final Map<String, NodeReader> nodes = new TreeMap<>();

  NodeReader reader(String node) {
    return nodes.computeIfAbsent(node, NodeReader::new);
  }

  Collection<NodeReader> readers() {
    return nodes.values();
  }

  boolean has(String node) {
    return nodes.containsKey(node);
  }

  List<Life> lives() {
    return nodes.values().stream().flatMap(reader -> reader.lives.values().stream()).toList();
  }

  Collection<Life> lives(String node) {
    NodeReader reader = nodes.get(node);
    return reader == null ? List.of() : reader.lives.values();
  }

  @Nullable Life life(String node, long number) {
    NodeReader reader = nodes.get(node);
    return reader == null ? null : reader.lives.get(number);
  }

  /** Each node's place in a snapshot: how many of its events lie inside the cut, and the step. */
  ObjectNode positions(String snapshot) {
    ObjectNode positions = Json.object();
    for (Life life : lives()) {
      Life.Cut cut = life.cuts.get(snapshot);
      if (cut != null) {
        positions.putObject(life.node).put("event", cut.position()).put("step", cut.step());
      }
    }
    return positions;
  }
}
