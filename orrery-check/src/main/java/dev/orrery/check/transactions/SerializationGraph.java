package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.check.transactions.Dependency.Kind;
import dev.orrery.check.transactions.Rules.Cycles;
import dev.orrery.check.transactions.Rules.Order;
import dev.orrery.evidence.History.Ending;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A graph that has a cycle exactly where the dependencies have one that some rules forbid.
 *
 * <p>For snapshot isolation a transaction is two nodes, its start and its commit. An rw edge runs
 * from a start to a commit, and any other from a commit to a start, so no cycle can take two rw
 * edges in a row.
 *
 * <p>The other nodes are junctions, which keep the number of edges linear: one for each key, and
 * one for each moment at which a transaction ended.
 */
final class SerializationGraph {
  final Digraph graph;
  final Rules rules;

  private final Versions versions;
  private final Accesses accesses;
  private final int nodesPerTransaction;

  /** The accesses behind each edge that has any. Those of the order in time come first. */
  private final Ints causes;

  private final Ints effects;
  private final int orderEdges;
  private final int certainEdges;
  private int nextJunction;

  SerializationGraph(Versions versions, Dependencies dependencies, Rules rules) {
    this.versions = versions;
    this.rules = rules;
    accesses = versions.accesses;
    int transactions = accesses.transactions();
    int moments = rules.order() == Order.NONE ? 0 : transactions;
    nodesPerTransaction = rules.cycles() == Cycles.WITHOUT_ADJACENT_RW ? 2 : 1;
    nextJunction = junction(accesses.keys());
    int expected = dependencies.size() + 3 * moments + (nodesPerTransaction - 1) * transactions;
    graph = new Digraph(nextJunction + moments, expected);
    for (int transaction = 0;
        nodesPerTransaction == 2 && transaction < transactions;
        transaction++) {
      graph.add(start(transaction), commit(transaction));
    }
    if (rules.order() != Order.NONE) {
      timelines().forEach(this::addOrder);
    }
    orderEdges = graph.edges();
    causes = new Ints(dependencies.size());
    effects = new Ints(dependencies.size());
    for (int i = 0; i < dependencies.size(); i++) {
      if (counts(Dependencies.kind(accesses, dependencies.cause(i), dependencies.effect(i)))) {
        add(dependencies.cause(i), dependencies.effect(i));
      }
    }
    certainEdges = graph.edges();
  }

  private boolean counts(Kind kind) {
    return switch (rules.cycles()) {
      case OF_WRITES -> kind == Kind.WW;
      case OF_WRITES_AND_READS -> kind != Kind.RW;
      case WITHOUT_ADJACENT_RW, ALL -> true;
    };
  }

  /** The groups of committed transactions within which time counts. */
  private Iterable<Ints> timelines() {
    Map<String, Ints> groups = new LinkedHashMap<>();
    for (int transaction = 0; transaction < accesses.transactions(); transaction++) {
      if (versions.hasCommitted(transaction)) {
        String group =
            rules.order() == Order.PROCESS ? accesses.entries.get(transaction).process() : "";
        groups.computeIfAbsent(group, name -> new Ints()).add(transaction);
      }
    }
    return groups.values();
  }

  /** A transaction whose ending is unknown may commit at any later time, so it precedes nothing. */
  private void addOrder(Ints transactions) {
    long[] ends = new long[transactions.size()];
    int count = 0;
    for (int i = 0; i < transactions.size(); i++) {
      if (accesses.ending(transactions.get(i)) == Ending.DONE) {
        ends[count++] = accesses.ended(transactions.get(i));
      }
    }
    Arrays.sort(ends, 0, count);
    for (int moment = 1; moment < count; moment++) {
      graph.add(nextJunction + moment - 1, nextJunction + moment);
    }
    int before = 0;
    for (int i = 0; i < transactions.size(); i++) {
      int transaction = transactions.get(i);
      before = countBelow(ends, count, accesses.invoked(transaction), before);
      if (before > 0) {
        graph.add(nextJunction + before - 1, start(transaction));
      }
      if (accesses.ending(transaction) == Ending.DONE) {
        long ended = accesses.ended(transaction);
        graph.add(commit(transaction), nextJunction + countBelow(ends, count, ended, before));
      }
    }
    nextJunction += count;
  }

  /** A binary search that first widens from a guess, since the answer is nearly always close. */
  private static int countBelow(long[] sorted, int size, long limit, int guess) {
    int low = guess > 0 && sorted[guess - 1] < limit ? guess : 0;
    int high = low;
    for (int step = 1; high < size && sorted[high] < limit; step *= 2) {
      low = high + 1;
      high = Math.min(size, high + step);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Adds the edge between two accesses. One that is added after construction is supposed. */
  void add(int cause, int effect) {
    graph.add(source(cause, effect), target(cause, effect));
    causes.add(cause);
    effects.add(effect);
  }

  void removeLast() {
    graph.removeLast();
    causes.removeLast();
    effects.removeLast();
  }

  int source(int cause, int effect) {
    if (cause == NONE) {
      return junction(accesses.key(effect));
    }
    int transaction = accesses.transaction(cause);
    return accesses.isWrite(cause) ? commit(transaction) : start(transaction);
  }

  int target(int cause, int effect) {
    if (effect == NONE) {
      return junction(accesses.key(cause));
    }
    int transaction = accesses.transaction(effect);
    return cause != NONE && accesses.isWrite(cause) ? start(transaction) : commit(transaction);
  }

  private int start(int transaction) {
    return nodesPerTransaction * transaction;
  }

  int commit(int transaction) {
    return start(transaction) + nodesPerTransaction - 1;
  }

  private int junction(int key) {
    return start(accesses.transactions()) + key;
  }

  boolean isJunction(int node) {
    return node >= junction(0);
  }

  /** Whether an edge ends a dependency, as opposed to leading to a junction or to a commit. */
  boolean endsDependency(int edge) {
    return !isJunction(graph.target(edge))
        && (nodesPerTransaction == 1 || edge >= accesses.transactions());
  }

  /** The dependencies along a cycle of edges that begins at a transaction. */
  Cycle cycle(int[] edges) {
    List<Dependency> steps = new ArrayList<>();
    int first = NONE;
    for (int edge : edges) {
      first = isJunction(graph.source(edge)) ? first : edge;
      if (endsDependency(edge)) {
        steps.add(dependency(first, edge));
      }
    }
    return Cycle.of(steps);
  }

  private Dependency dependency(int firstEdge, int lastEdge) {
    int from = graph.source(firstEdge) / nodesPerTransaction;
    int to = graph.target(lastEdge) / nodesPerTransaction;
    if (firstEdge < orderEdges) {
      boolean own = accesses.entries.get(from).process().equals(accesses.entries.get(to).process());
      return new Dependency(own ? Kind.PROCESS : Kind.REALTIME, from, to, NONE, NONE, false);
    }
    int cause = causes.get(firstEdge - orderEdges);
    int effect = effects.get(lastEdge - orderEdges);
    return new Dependency(
        Dependencies.kind(accesses, cause, effect),
        from,
        to,
        cause,
        effect,
        firstEdge >= certainEdges);
  }
}
