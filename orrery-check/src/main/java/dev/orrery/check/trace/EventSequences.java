package dev.orrery.check.trace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Events in sequences whose order is known, each with its claim. There is one sequence if all the
 * order is known, and else one for each node. A cursor counts the events taken from each.
 */
final class EventSequences<S> {
  /**
   * One event.
   *
   * @param index its place in the log
   * @param claim null if there is no rule for it
   * @param counts whether it says anything about the spec
   */
  record Item<S>(int index, LoggedEvent event, @Nullable Claim<S> claim, boolean counts) {}

  private final List<List<Item<S>>> lanes = new ArrayList<>();
  private final Map<String, Integer> laneOfNode = new HashMap<>();
  private final int size;

  EventSequences(List<Item<S>> items, boolean inOrder) {
    size = items.size();
    if (inOrder) {
      lanes.add(items);
      return;
    }
    Map<String, List<Item<S>>> byNode = new TreeMap<>();
    items.forEach(
        item -> byNode.computeIfAbsent(item.event.node(), node -> new ArrayList<>()).add(item));
    byNode.forEach(
        (node, lane) -> {
          laneOfNode.put(node, lanes.size());
          lanes.add(lane);
        });
  }

  int count() {
    return lanes.size();
  }

  int events() {
    return size;
  }

  /** A lane's next event, or null if it has none or that one's causes have not all been taken. */
  @Nullable Item<S> next(int[] cursor, int lane) {
    if (cursor[lane] == lanes.get(lane).size()) {
      return null;
    }
    Item<S> item = lanes.get(lane).get(cursor[lane]);
    for (Map.Entry<String, Integer> cause : item.event.after().entrySet()) {
      if (cursor[requireNonNull(laneOfNode.get(cause.getKey()))] < cause.getValue()) {
        return null;
      }
    }
    return item;
  }
}
