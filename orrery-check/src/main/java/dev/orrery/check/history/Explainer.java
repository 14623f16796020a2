package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.history.OrderSearch.Stuck;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a conflict down to the operations that it needs.
 *
 * <p>Deleting operations would not do: without its write, any read looks wrong. An operation is
 * instead made optional, so that an order may have it or not. That only ever admits more orders, so
 * the operations that remain required are at fault whatever the others did.
 */
final class Explainer<S, E> {
  private static final int LONGEST_ORDER = 20;
  private static final int FIRST_GUESS = 16;

  private final Semantics<S, E> semantics;
  private final Budget budget;
  private boolean gaveUp;

  /** Where the search stopped for the smallest conflict so far. */
  private @Nullable Stuck<E> coreStuck;

  Explainer(Semantics<S, E> semantics, Budget budget) {
    this.semantics = semantics;
    this.budget = budget;
  }

  /** Explains the failure of a search over these operations. */
  Explanation explain(List<Op<E>> ops, Stuck<E> stuck) {
    List<Op<E>> suspects =
        ops.stream().filter(op -> op.done() && !stuck.op().precedes(op)).toList();
    long lastEnd = suspects.stream().mapToLong(Op::ended).max().orElseThrow();
    List<Op<E>> scope = ops.stream().filter(op -> op.invoked() <= lastEnd).toList();
    List<Op<E>> core = minimise(suspects, scope, stuck.op());
    return withOrder(core, sources(core, ops), stuck);
  }

  /** Explains what a fast path found. */
  Explanation explain(Conflict<E> conflict) {
    String why = conflict.why();
    if (conflict.minimal() && why != null) {
      return inWords(conflict.suspects(), conflict.scope(), why);
    }
    List<Op<E>> core = conflict.suspects();
    if (OrderSearch.run(semantics, conflict.scope(), budget) instanceof Stuck<E> stuck) {
      core = minimise(core, conflict.scope(), stuck.op());
      if (why == null || core.size() < conflict.suspects().size()) {
        return withOrder(core, sources(core, conflict.scope()), stuck);
      }
    } else {
      gaveUp = true;
    }
    String fallback = "The order that their values demand contradicts real time.";
    return inWords(core, sources(core, conflict.scope()), why == null ? fallback : why);
  }

  /** Frees ever smaller runs of suspects: first those that outlast the trouble, then the oldest. */
  private List<Op<E>> minimise(List<Op<E>> suspects, List<Op<E>> scope, Op<E> trouble) {
    List<Op<E>> core = new ArrayList<>(suspects);
    core.sort(
        Comparator.comparing((Op<E> op) -> op.index() == trouble.index())
            .thenComparing(op -> op.ended() <= trouble.ended())
            .thenComparingLong(Op::ended));
    core = shortestEnding(core, scope);
    for (int run = Integer.highestOneBit(core.size()); run > 0; run /= 2) {
      for (int from = 0; from < core.size() && !gaveUp; ) {
        List<Op<E>> rest = new ArrayList<>(core);
        rest.subList(from, Math.min(from + run, rest.size())).clear();
        if (!rest.isEmpty() && haveNoOrder(rest, scope)) {
          core = rest;
        } else {
          from += run;
        }
      }
    }
    return core;
  }

  /**
   * Most conflicts are recent, so this finds a small one in a few tries however long the history.
   */
  private List<Op<E>> shortestEnding(List<Op<E>> suspects, List<Op<E>> scope) {
    for (int size = FIRST_GUESS; size < suspects.size() && !gaveUp; size *= 4) {
      List<Op<E>> ending = suspects.subList(suspects.size() - size, suspects.size());
      if (haveNoOrder(ending, scope)) {
        return ending;
      }
    }
    return suspects;
  }

  private boolean haveNoOrder(List<Op<E>> required, List<Op<E>> scope) {
    BitSet indexes = new BitSet();
    required.forEach(op -> indexes.set(op.index()));
    var outcome = OrderSearch.run(semantics, scope, op -> indexes.get(op.index()), budget);
    gaveUp = outcome instanceof OrderSearch.OutOfBudget;
    if (outcome instanceof Stuck<E> stuck) {
      coreStuck = stuck;
      return true;
    }
    return false;
  }

  /** For each operation, the one that most likely wrote what it saw. */
  private List<Op<E>> sources(List<Op<E>> readers, List<Op<E>> ops) {
    List<Op<E>> sources = new ArrayList<>();
    for (Op<E> reader :
        readers.subList(Math.max(0, readers.size() - LONGEST_ORDER), readers.size())) {
      Op<E> best = null;
      for (Op<E> op : ops) {
        if (op.index() != reader.index()
            && (best == null || !reader.precedes(op))
            && semantics.supplies(op.effect(), reader.effect())) {
          best = op;
        }
      }
      if (best != null) {
        sources.add(best);
      }
    }
    return sources;
  }

  private Explanation inWords(List<Op<E>> core, List<Op<E>> context, String why) {
    return new Explanation(indexes(core), indexes(context), !gaveUp, new Explanation.InWords(why));
  }

  private Explanation withOrder(List<Op<E>> core, List<Op<E>> context, Stuck<E> first) {
    // Among several faults, the one that remains need not be the one that stopped the search.
    Stuck<E> stuck = coreStuck == null || core.contains(first.op()) ? first : coreStuck;
    S state = semantics.initial();
    for (Op<E> op : stuck.order()) {
      state = requireNonNull(semantics.apply(state, op.effect()));
    }
    List<Integer> order = indexes(stuck.order());
    List<Integer> shown = order.subList(Math.max(0, order.size() - LONGEST_ORDER), order.size());
    List<Integer> related = new ArrayList<>(indexes(context));
    related.add(stuck.op().index());
    var deadEnd = new Explanation.DeadEnd(shown, semantics.describe(state), stuck.op().index());
    return new Explanation(indexes(core), related, !gaveUp, deadEnd);
  }

  private List<Integer> indexes(List<Op<E>> ops) {
    return ops.stream().map(Op::index).toList();
  }
}
