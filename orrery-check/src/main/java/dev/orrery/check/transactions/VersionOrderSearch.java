package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.evidence.History.Ending;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for an order of the open versions that closes no cycle. Without it a history could pass
 * merely because its reads do not show which of two writes came first. The problem is NP-complete,
 * so the search has a budget.
 *
 * <p>It keeps the transactions in an order that fits all edges, at first close to that of their
 * ends. Where that order puts a write between a version and a read of it, the search supposes an
 * order for the two writes. If both close a cycle, it goes back to the latest supposition that
 * those cycles rest on.
 */
final class VersionOrderSearch {
  private static final int MOST_CASES = 4;

  sealed interface Outcome {}

  record Ordered() implements Outcome {}

  record OutOfBudget() implements Outcome {}

  /**
   * Every order closes a cycle.
   *
   * @param cases the cycles of the first few orders
   * @param complete whether those are all
   * @param rules the weakest that forbid every one of the cycles
   */
  record Impossible(List<Cycle> cases, boolean complete, Rules rules) implements Outcome {
    Impossible and(Impossible other) {
      List<Cycle> both = new ArrayList<>(cases);
      both.addAll(other.cases);
      return new Impossible(
          List.copyOf(both.subList(0, Math.min(both.size(), MOST_CASES))),
          complete && other.complete && both.size() <= MOST_CASES,
          rules.and(other.rules));
    }
  }

  /** Versions that each were read by the writer of the next, so that none can come in between. */
  private record Chain(int first, int last) {}

  /** The supposition that one chain comes before another or, once that has failed, after it. */
  private static final class Choice {
    final Chain one;
    final Chain other;
    final int firstEdge;
    boolean reversed;

    /** The earlier choices that its failures rest on. */
    final TreeSet<Integer> blamed = new TreeSet<>();

    Impossible failures = new Impossible(List.of(), true, Rules.SNAPSHOT);

    Choice(Chain one, Chain other, int firstEdge) {
      this.one = one;
      this.other = other;
      this.firstEdge = firstEdge;
    }
  }

  private final Accesses accesses;
  private final SerializationGraph graph;
  private final TopologicalOrder order;
  private final long budget;
  private final int certainEdges;

  /** The reads of each version, as linked lists. */
  private final int[] firstRead;

  private final int[] nextRead;
  private final List<Choice> choices = new ArrayList<>();

  /** For each supposed edge, the place of its choice. */
  private final Ints choiceOfEdge = new Ints();

  private long work;

  private VersionOrderSearch(Versions versions, SerializationGraph graph, long budget) {
    this.graph = graph;
    this.budget = budget;
    accesses = versions.accesses;
    certainEdges = graph.graph.edges();
    firstRead = Ints.none(versions.size());
    nextRead = new int[accesses.size()];
    for (int read = 0; read < accesses.size(); read++) {
      if (versions.seen[read] != NONE) {
        nextRead[read] = firstRead[versions.seen[read]];
        firstRead[versions.seen[read]] = read;
      }
    }
    int[] byEnd =
        IntStream.range(0, accesses.transactions())
            .filter(transaction -> accesses.ending(transaction) == Ending.DONE)
            .boxed()
            .sorted(Comparator.comparingLong(transaction -> accesses.ended(transaction)))
            .mapToInt(graph::commit)
            .toArray();
    order = new TopologicalOrder(graph.graph, byEnd);
  }

  /** Searches a graph that has no cycle, of a history that has no lost update. */
  static Outcome run(Versions versions, SerializationGraph graph, long budget) {
    List<List<Chain>> keys = chains(versions);
    return keys.isEmpty()
        ? new Ordered()
        : new VersionOrderSearch(versions, graph, budget).run(keys);
  }

  /** The chains of each key that has more than one. */
  private static List<List<Chain>> chains(Versions versions) {
    BitSet followers = new BitSet();
    for (int write = 0; write < versions.accesses.size(); write++) {
      if (versions.isOpen(write) && follower(versions, write) != NONE) {
        followers.set(follower(versions, write));
      }
    }
    List<List<Chain>> keys = new ArrayList<>();
    Map<Integer, List<Chain>> byKey = new HashMap<>();
    for (int write = 0; write < versions.accesses.size(); write++) {
      if (versions.isOpen(write) && !followers.get(write)) {
        int last = write;
        while (follower(versions, last) != NONE) {
          last = follower(versions, last);
        }
        List<Chain> chains =
            byKey.computeIfAbsent(versions.accesses.key(write), key -> new ArrayList<>());
        chains.add(new Chain(write, last));
        if (chains.size() == 2) {
          keys.add(chains);
        }
      }
    }
    return keys;
  }

  private static int follower(Versions versions, int write) {
    int read = versions.updatingRead[write];
    return read == NONE ? NONE : versions.laterWrite[read];
  }

  private Outcome run(List<List<Chain>> keys) {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (List<Chain> chains : keys) {
        chains.sort(Comparator.comparingInt(this::position));
        for (int i = 1; i < chains.size(); i++) {
          Chain one = chains.get(i - 1);
          Chain other = chains.get(i);
          if (!precedes(one, other) && !precedes(other, one)) {
            changed = true;
            Outcome failure =
                strain(one, other) <= strain(other, one) ? choose(one, other) : choose(other, one);
            if (failure != null) {
              return failure;
            }
          }
        }
      }
    }
    return new Ordered();
  }

  private int position(Chain chain) {
    return order.position(graph.commit(accesses.transaction(chain.first)));
  }

  /** Whether the edges that would put one chain before another all lead forward already. */
  private boolean precedes(Chain one, Chain other) {
    boolean forward = leadsForward(one.last, other.first);
    for (int read = firstRead[one.last]; forward && read != NONE; read = nextRead[read]) {
      forward = leadsForward(read, other.first);
    }
    return forward;
  }

  /**
   * How far back in time the edges would lead that put one chain before another. Even at a level
   * that ignores time, a database mostly keeps to it, so the order with less strain is tried first.
   */
  private long strain(Chain one, Chain other) {
    long latestStart = accesses.invoked(accesses.transaction(one.last));
    for (int read = firstRead[one.last]; read != NONE; read = nextRead[read]) {
      latestStart = Math.max(latestStart, accesses.invoked(accesses.transaction(read)));
    }
    long end = accesses.ended(accesses.transaction(other.first));
    for (int read = firstRead[other.first]; read != NONE; read = nextRead[read]) {
      end = Math.min(end, accesses.ended(accesses.transaction(read)));
    }
    return end == Long.MAX_VALUE ? Long.MIN_VALUE : latestStart - end;
  }

  private boolean leadsForward(int cause, int effect) {
    work++;
    return order.position(graph.source(cause, effect))
        < order.position(graph.target(cause, effect));
  }

  /**
   * Orders two chains, going back on earlier choices if need be. Null unless the search is over.
   */
  private @Nullable Outcome choose(Chain one, Chain other) {
    Choice choice = new Choice(one, other, graph.graph.edges());
    choices.add(choice);
    while (!suppose(choice)) {
      while (choice.reversed) {
        if (choice.blamed.isEmpty()) {
          return choice.failures;
        }
        choice = backFrom(choice);
      }
      choice.reversed = true;
    }
    return work + order.work() > budget ? new OutOfBudget() : null;
  }

  /** Drops a choice that has failed both ways, and passes its failures to the latest to blame. */
  private Choice backFrom(Choice failed) {
    int place = failed.blamed.last();
    Choice culprit = choices.get(place);
    choices.subList(place + 1, choices.size()).clear();
    culprit.blamed.addAll(failed.blamed.headSet(place));
    culprit.failures = culprit.failures.and(failed.failures);
    work += failed.blamed.size();
    return culprit;
  }

  /** Adds the edges of the latest choice in place of any that it had, unless they close a cycle. */
  private boolean suppose(Choice choice) {
    while (graph.graph.edges() > choice.firstEdge) {
      graph.removeLast();
      choiceOfEdge.removeLast();
    }
    int earlier = choice.reversed ? choice.other.last : choice.one.last;
    int later = choice.reversed ? choice.one.first : choice.other.first;
    boolean fits = admit(choice, earlier, later);
    for (int read = firstRead[earlier]; fits && read != NONE; read = nextRead[read]) {
      fits = admit(choice, read, later);
    }
    return fits;
  }

  private boolean admit(Choice choice, int cause, int effect) {
    graph.add(cause, effect);
    choiceOfEdge.add(choices.size() - 1);
    int[] edges = order.admitLatestEdge();
    for (int edge : edges) {
      if (edge >= certainEdges && edge < choice.firstEdge) {
        choice.blamed.add(choiceOfEdge.get(edge - certainEdges));
      }
    }
    if (edges.length > 0) {
      Cycle cycle = graph.cycle(edges);
      choice.failures =
          choice.failures.and(new Impossible(List.of(cycle), true, cycle.forbiddenBy()));
    }
    return edges.length == 0;
  }
}
