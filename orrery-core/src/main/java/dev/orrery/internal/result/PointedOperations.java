package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.util.wire.Connections;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The client operations at which a check points, under the names that its reason gives them, and
 * the steps that carry them out.
 */
final class PointedOperations {
  /** The steps in which their clients say or hear something during them. */
  final BitSet traffic = new BitSet();

  /** The steps in which one is invoked that has an answer, and in which none ends. */
  final BitSet invocations = new BitSet();

  /** The steps, from the first of them on, that carry out other operations of the same hosts. */
  final BitSet others = new BitSet();

  private final CausalGraph graph;
  private final Set<String> answered = new HashSet<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<Integer, String> namesOfSteps = new HashMap<>();
  private final Set<String> clients = new HashSet<>();
  private final Map<String, Set<String>> processes = new HashMap<>();

  PointedOperations(CausalGraph graph, Trace.Outcome outcome) {
    this.graph = graph;
    graph.entries.stream()
        .flatMap(entry -> entry.operations().stream())
        .forEach(
            mark ->
                processes.computeIfAbsent(mark.node(), any -> new HashSet<>()).add(mark.process()));
    Map<Long, String> wanted = namesByPosition(outcome);
    Map<String, Integer> open = new HashMap<>();
    long position = 0;
    for (int at = 0; at < graph.size(); at++) {
      for (Entry.OperationMark mark : graph.entries.get(at).operations()) {
        String name = wanted.get(position++);
        Integer start = open.remove(key(mark));
        if (name != null) {
          names.put(key(mark), name);
          clients.add(mark.node());
          open.put(key(mark), at);
        } else if (start != null && mark.mark().equals("done")) {
          invocations.set(start, !namesOfSteps.containsKey(start));
          invocations.clear(at);
          answered.add(key(mark));
          markTraffic(mark, start, at);
        }
      }
    }
    markOthers();
  }

  private void markOthers() {
    for (int at = traffic.nextSetBit(0); at >= 0 && at < graph.size(); at++) {
      if (!traffic.get(at)
          && graph.entries.get(at).step() instanceof Step.Deliver on
          && graph.sending(at).side() != null) {
        others.set(at, isCrowded(on.message().from()) || isCrowded(on.message().to()));
      }
    }
  }

  private boolean isCrowded(String node) {
    return clients.contains(node) && processes.getOrDefault(node, Set.of()).size() > 1;
  }

  boolean isAnswered(Entry.OperationMark mark) {
    return answered.contains(key(mark));
  }

  private static Map<Long, String> namesByPosition(Trace.Outcome outcome) {
    Map<Long, String> names = new HashMap<>();
    outcome.inputs().operations().forEach(position -> names.put(position, ""));
    JsonNode detail = outcome.detail();
    if (detail != null) {
      for (JsonNode operation : detail.path("operations")) {
        names.replace(operation.path("invoked").asLong(-1), operation.path("name").asText());
      }
    }
    return names;
  }

  private void markTraffic(Entry.OperationMark ending, int start, int end) {
    // A host may be many clients, of which this one has the connection that brings its answer.
    Connections.Side own = graph.sending(end).side();
    boolean isSure = own != null || !isCrowded(ending.node());
    for (int at = start; at <= end; at++) {
      Connections.Side side = graph.sending(at).side();
      if ((own == null || (side != null && side.connection() == own.connection()))
          && graph.entries.get(at).step() instanceof Step.OnMessage on
          && graph.sending(at).step() >= start
          && List.of(on.message().from(), on.message().to()).contains(ending.node())) {
        traffic.set(at);
        if (isSure) {
          namesOfSteps.put(at, nameOf(ending));
        }
      }
    }
    namesOfSteps.put(end, nameOf(ending));
  }

  boolean has(Entry.OperationMark mark) {
    return names.containsKey(key(mark));
  }

  /** Whether it is of another operation of the same client, which would pass for one of these. */
  boolean isBeside(Entry.OperationMark mark) {
    return clients.contains(mark.node()) && !has(mark);
  }

  /** Empty if it has no name. */
  String nameOf(Entry.OperationMark mark) {
    return names.getOrDefault(key(mark), "");
  }

  /** The name of the operation that a step is part of, if any. */
  String nameAt(int at) {
    return namesOfSteps.getOrDefault(at, "");
  }

  private static String key(Entry.OperationMark mark) {
    return mark.node() + " " + mark.number();
  }
}
