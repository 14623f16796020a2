package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.check.cut.Violation.Rule;
import dev.orrery.internal.util.values.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Builds orders of all events in which each node keeps its own order and no message is received
 * before it is sent.
 *
 * <p>One such order is built for the whole run. For each snapshot, only the window between its
 * first and last cut is then rearranged, since all before that is inside the cut and all after it
 * outside. So many snapshots cost little more than one.
 */
final class Ordering {
  /** A node's events from one position up to, and not including, another. */
  record Stretch(String node, int from, int to) {}

  /**
   * The rearranged window of one snapshot, which replaces stretches {@code first} to {@code last}.
   */
  record Window(int first, int last, List<Stretch> inside, List<Stretch> outside) {}

  /** The event at a position needs another node's event at {@code cause} to have happened. */
  private record Need(int position, Lane sender, int cause, boolean isMarker)
      implements Life.Placed {}

  /** Where in the order a stretch that starts at a position stands. */
  private record Turn(int position, int index) implements Life.Placed {}

  private static final class Lane {
    final String node;
    final int length;
    final List<Need> needs = new ArrayList<>();
    final List<Turn> turns = new ArrayList<>();
    final List<Lane> waiting = new ArrayList<>();
    int done;
    int needsMet;

    Lane(NodeReader reader) {
      node = reader.node;
      length = reader.length();
    }
  }

  private final Map<String, Lane> lanes = new TreeMap<>();
  private final List<Stretch> order = new ArrayList<>();

  /** Every receipt and marker must already be known to have a sender. */
  Ordering(Run run) {
    run.readers().forEach(reader -> lanes.put(reader.node, new Lane(reader)));
    run.lives().forEach(life -> addNeeds(run, life));
    lanes.values().forEach(lane -> lane.needs.sort(Comparator.comparingInt(Need::position)));
    Deque<Lane> ready = new ArrayDeque<>(lanes.values());
    for (Lane lane = ready.poll(); lane != null; lane = ready.poll()) {
      advance(lane, ready);
    }
    for (Lane lane : lanes.values()) {
      if (lane.done < lane.length) {
        throw unmet(lane, lane.needs.get(lane.needsMet), "no order of events fits the logs");
      }
    }
  }

  /** Rearranges the order so that it passes through a cut, and takes every step of the new part. */
  Window through(String snapshot, Map<String, Integer> cut) {
    int first = Integer.MAX_VALUE;
    int last = -1;
    for (Map.Entry<String, Integer> place : cut.entrySet()) {
      List<Turn> turns = lane(place.getKey()).turns;
      int index = turns.get(Life.countBefore(turns, place.getValue() + 1) - 1).index;
      first = Math.min(first, index);
      last = Math.max(last, index);
    }
    Window window = new Window(first, last, new ArrayList<>(), new ArrayList<>());
    Map<String, Integer> done = new HashMap<>();
    for (Stretch stretch : order.subList(first, last + 1)) {
      done.putIfAbsent(stretch.node, stretch.from);
      int split = Math.max(stretch.from, Math.min(stretch.to, cut.getOrDefault(stretch.node, 0)));
      if (split > stretch.from) {
        window.inside.add(new Stretch(stretch.node, stretch.from, split));
      }
      if (split < stretch.to) {
        window.outside.add(new Stretch(stretch.node, split, stretch.to));
      }
    }
    window.inside.forEach(stretch -> take(snapshot, stretch, done));
    window.outside.forEach(stretch -> take(snapshot, stretch, done));
    return window;
  }

  /** The whole order: the stretches that lead to the snapshot, and those from it to the end. */
  ObjectNode toJson(Window window) {
    ObjectNode json = Json.object();
    json.set(
        "before",
        Json.of(
            Stream.concat(order.subList(0, window.first).stream(), window.inside.stream())
                .toList()));
    json.set(
        "after",
        Json.of(
            Stream.concat(
                    window.outside.stream(), order.subList(window.last + 1, order.size()).stream())
                .toList()));
    return json;
  }

  private void take(String snapshot, Stretch stretch, Map<String, Integer> done) {
    Lane lane = lane(stretch.node);
    for (Need need :
        lane.needs.subList(
            Life.countBefore(lane.needs, stretch.from), Life.countBefore(lane.needs, stretch.to))) {
      // A node with no stretch in the window has not been moved.
      boolean met =
          need.sender.node.equals(lane.node)
              || need.cause < done.getOrDefault(need.sender.node, Integer.MAX_VALUE);
      if (!met && !need.isMarker) {
        throw unmet(lane, need, "no order of events passes through the cut").in(snapshot);
      }
    }
    done.put(stretch.node, stretch.to);
  }

  private void addNeeds(Run run, Life life) {
    List<Need> needs = lane(life.node).needs;
    life.receipts.forEach(
        (from, receipts) -> {
          for (Life.Receipt receipt : receipts.all) {
            Life sender = requireNonNull(run.life(from, receipt.life()));
            int cause = sender.sendsTo(life.node).get((int) receipt.number() - 1).position();
            needs.add(new Need(receipt.position(), lane(from), cause, false));
          }
        });
    // Markers keep quiet nodes in step with the rest, and so keep the windows short.
    life.cuts.forEach(
        (snapshot, cut) ->
            cut.closings()
                .forEach(
                    (from, closing) -> {
                      Life sender = requireNonNull(run.life(from, closing.life()));
                      int cause = requireNonNull(sender.cuts.get(snapshot)).position();
                      needs.add(new Need(closing.position(), lane(from), cause, true));
                    }));
  }

  /** Runs a node until it needs something that has not happened. */
  private void advance(Lane lane, Deque<Lane> ready) {
    int start = lane.done;
    while (lane.done < lane.length) {
      Need need = lane.needsMet < lane.needs.size() ? lane.needs.get(lane.needsMet) : null;
      lane.done = need == null ? lane.length : need.position;
      if (need != null && need.cause >= need.sender.done) {
        need.sender.waiting.add(lane);
        break;
      }
      lane.needsMet++;
    }
    if (lane.done > start) {
      lane.turns.add(new Turn(start, order.size()));
      order.add(new Stretch(lane.node, start, lane.done));
      ready.addAll(lane.waiting);
      lane.waiting.clear();
    }
  }

  private Lane lane(String node) {
    return requireNonNull(lanes.get(node));
  }

  private static Violation unmet(Lane lane, Need need, String reason) {
    return Violation.onChannel(
        Rule.REACHABILITY,
        need.sender.node,
        lane.node,
        reason
            + ": the receiver's event "
            + (need.position + 1)
            + " needs the sender's event "
            + (need.cause + 1)
            + ", which cannot come first");
  }
}
