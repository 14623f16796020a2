package dev.orrery.check.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Searches depth-first for a legal order of any model's operations.
 *
 * <p>It walks through the ends of operations, and orders others ahead of the one that ends only if
 * it must, as in Lowe's just-in-time linearization. Three rules cut the search and lose no order:
 *
 * <ul>
 *   <li>An operation that only reads takes effect as soon as it can.
 *   <li>Of several operations with the same effect, the one that ends first goes first.
 *   <li>An unknown operation never has to take effect. So of two prefixes that differ only in the
 *       unknown operations they have used, one that used a subset is at least as good.
 * </ul>
 */
final class OrderSearch<S, E> {
  sealed interface Outcome<E> {}

  record Ordered<E>() implements Outcome<E> {}

  record OutOfBudget<E>() implements Outcome<E> {}

  /**
   * No order gets past the end of {@code op}.
   *
   * @param order the operations that change the state, in an order that gets as far as any
   */
  record Stuck<E>(Op<E> op, List<Op<E>> order) implements Outcome<E> {}

  private static final long[] NONE = {};
  private static final int PREFIX_COST = 14;

  /** The start of an order, reduced to what matters for the rest. */
  private final class Prefix {
    /** The first operation, by rank, that is not dealt with. */
    final int rank;

    /** The slots of the operations of higher rank that are already in the order. */
    final long[] early;

    final int state;

    /** The unknown operations in the order. They take no part in equality. */
    final long[] used;

    final @Nullable Prefix parent;
    final @Nullable Op<E> last;

    /** Another prefix that is equal to this one. */
    @Nullable Prefix twin;

    boolean triedDirectly;
    boolean outdone;

    Prefix(
        int rank,
        long[] early,
        int state,
        long[] used,
        @Nullable Prefix parent,
        @Nullable Op<E> last) {
      this.rank = rank;
      this.early = early;
      this.state = state;
      this.used = used;
      this.parent = parent;
      this.last = last;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof OrderSearch<?, ?>.Prefix that
          && rank == that.rank
          && state == that.state
          && Arrays.equals(early, that.early);
    }

    @Override
    public int hashCode() {
      long hash = ((long) rank << 32 | state) * 0x9E3779B97F4A7C15L;
      for (long word : early) {
        hash = (Long.rotateLeft(hash, 29) ^ word) * 0x9E3779B97F4A7C15L;
      }
      return Long.hashCode(hash);
    }
  }

  private final TransitionTable<S, E> machine;
  private final Budget budget;
  private final Timeline<E> timeline;

  // By rank.
  private final int[] effects;
  private final boolean[] readsOnly;
  private final boolean[] required;

  /** The unknown operations, in the order of invocation. */
  private final List<Op<E>> unknown = new ArrayList<>();

  /** The places in {@link #unknown} of the operations with each effect. */
  private final Map<Integer, List<Integer>> unknownByEffect = new LinkedHashMap<>();

  private final Map<Prefix, Prefix> seen = new HashMap<>();
  private final Deque<Prefix> stack = new ArrayDeque<>();

  /** For each effect, required or not, the expansion in which it was last tried. */
  private final int[] triedIn;

  private int expansions;
  private int goal;

  private OrderSearch(
      Semantics<S, E> semantics, List<Op<E>> ops, Predicate<Op<E>> isRequired, Budget budget) {
    this.budget = budget;
    budget.spend(ops.size());
    List<Op<E>> useful = new ArrayList<>(ops.size());
    List<Op<E>> done = new ArrayList<>(ops.size());
    for (Op<E> op : ops) {
      if ((op.done() && isRequired.test(op)) || !semantics.readsOnly(op.effect())) {
        useful.add(op);
        (op.done() ? done : unknown).add(op);
      }
    }
    machine = new TransitionTable<>(semantics, useful, budget);
    timeline = new Timeline<>(done, budget);
    effects = new int[done.size()];
    readsOnly = new boolean[done.size()];
    required = new boolean[done.size()];
    triedIn = new int[2 * done.size()];
    for (int rank = 0; rank < done.size(); rank++) {
      Op<E> op = timeline.op(rank);
      effects[rank] = machine.effectNumber(op.effect());
      readsOnly[rank] = semantics.readsOnly(op.effect());
      required[rank] = isRequired.test(op);
      goal = required[rank] ? rank + 1 : goal;
    }
    unknown.sort(Comparator.comparingLong(Op::invoked));
    for (int i = 0; i < unknown.size(); i++) {
      int effect = machine.effectNumber(unknown.get(i).effect());
      unknownByEffect.computeIfAbsent(effect, e -> new ArrayList<>()).add(i);
    }
  }

  /** Looks for an order with every done operation in it. */
  static <S, E> Outcome<E> run(Semantics<S, E> semantics, List<Op<E>> ops, Budget budget) {
    return run(semantics, ops, op -> true, budget);
  }

  /** Looks for an order that may leave out the done operations which are not required. */
  static <S, E> Outcome<E> run(
      Semantics<S, E> semantics, List<Op<E>> ops, Predicate<Op<E>> required, Budget budget) {
    return new OrderSearch<>(semantics, ops, required, budget).search();
  }

  private Outcome<E> search() {
    Prefix furthest = settle(0, NONE, machine.initial(), NONE, null, null);
    pushIfNew(furthest);
    while (!stack.isEmpty()) {
      Prefix prefix = stack.element();
      if (prefix.rank >= goal) {
        return new Ordered<>();
      } else if (budget.isSpent()) {
        return new OutOfBudget<>();
      } else if (prefix.rank > furthest.rank) {
        furthest = prefix;
      }
      if (prefix.outdone) {
        stack.pop();
      } else if (prefix.triedDirectly) {
        expand(stack.pop());
      } else {
        prefix.triedDirectly = true;
        tryDirectly(prefix);
      }
    }
    return stuck(furthest);
  }

  /** Deals with the operation that ends next, and with nothing else. That usually works. */
  private void tryDirectly(Prefix prefix) {
    int rank = prefix.rank;
    Prefix next =
        required[rank]
            ? withDone(prefix, rank)
            : settle(rank + 1, prefix.early, prefix.state, prefix.used, prefix, null);
    if (next != null) {
      pushIfNew(next);
    }
  }

  /**
   * Pushes every extension at once, so that each can outdo the roundabout ways to the same place.
   * Those that get furthest are tried first, and among them those that use no unknown operation.
   */
  private void expand(Prefix prefix) {
    List<Prefix> extensions = new ArrayList<>();
    expansions++;
    for (int rank : timeline.inProgressAt(prefix.rank)) {
      int kind = 2 * effects[rank] + (required[rank] ? 1 : 0);
      if (!readsOnly[rank]
          && triedIn[kind] != expansions
          && !Bits.has(prefix.early, timeline.slot(rank))) {
        triedIn[kind] = expansions;
        Prefix next = rank == prefix.rank && required[rank] ? null : withDone(prefix, rank);
        if (next != null) {
          extensions.add(next);
        }
      }
    }
    addUnknown(prefix, extensions);
    extensions.sort(Comparator.comparingInt(next -> -next.rank));
    for (int i = extensions.size() - 1; i >= 0; i--) {
      pushIfNew(extensions.get(i));
    }
  }

  private @Nullable Prefix withDone(Prefix prefix, int rank) {
    int state = machine.next(prefix.state, effects[rank]);
    if (state == TransitionTable.IMPOSSIBLE) {
      return null;
    }
    long[] early = Bits.flip(prefix.early, timeline.slot(rank));
    return settle(prefix.rank, early, state, prefix.used, prefix, timeline.op(rank));
  }

  private void addUnknown(Prefix prefix, List<Prefix> extensions) {
    Op<E> ending = timeline.op(prefix.rank);
    for (Map.Entry<Integer, List<Integer>> alike : unknownByEffect.entrySet()) {
      if (ending.precedes(unknown.get(alike.getValue().get(0)))) {
        break;
      }
      int state = machine.next(prefix.state, alike.getKey());
      int place = firstUnused(alike.getValue(), prefix.used);
      if (state != TransitionTable.IMPOSSIBLE
          && state != prefix.state
          && place >= 0
          && !ending.precedes(unknown.get(place))) {
        long[] used = Bits.flip(prefix.used, place);
        budget.spend(used.length);
        extensions.add(settle(prefix.rank, prefix.early, state, used, prefix, unknown.get(place)));
      }
    }
  }

  /** Operations with one effect are used in order, so the used ones come first. */
  private static int firstUnused(List<Integer> places, long[] used) {
    int low = 0;
    int high = places.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Bits.has(used, places.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < places.size() ? places.get(low) : -1;
  }

  /** Adds the reads that the state allows, and passes the ends of operations already ordered. */
  private Prefix settle(
      int from,
      long[] ordered,
      int state,
      long[] used,
      @Nullable Prefix parent,
      @Nullable Op<E> last) {
    long[] early = ordered;
    int rank = from;
    for (; rank < goal; rank++) {
      int[] inProgress = timeline.inProgressAt(rank);
      if (!Bits.has(early, timeline.slot(rank))) {
        early = withReads(inProgress, early, state);
        if (!Bits.has(early, timeline.slot(rank))) {
          break;
        }
      }
      early = Bits.flip(early, timeline.slot(rank));
    }
    return new Prefix(rank, early, state, used, parent, last);
  }

  private long[] withReads(int[] inProgress, long[] ordered, int state) {
    long[] early = ordered;
    budget.spend(inProgress.length / 8);
    for (int rank : inProgress) {
      if (readsOnly[rank]
          && !Bits.has(early, timeline.slot(rank))
          && machine.next(state, effects[rank]) != TransitionTable.IMPOSSIBLE) {
        early = Bits.flip(early, timeline.slot(rank));
      }
    }
    return early;
  }

  private void pushIfNew(Prefix prefix) {
    Prefix first = seen.putIfAbsent(prefix, prefix);
    for (Prefix twin = first; twin != null; twin = twin.twin) {
      budget.spend(1);
      if (Bits.isSubset(twin.used, prefix.used)) {
        return;
      }
    }
    if (first != null) {
      prefix.twin = first;
      dropOutdoneTwins(prefix);
      seen.put(prefix, prefix);
    }
    budget.spend(PREFIX_COST + prefix.early.length);
    stack.push(prefix);
  }

  private void dropOutdoneTwins(Prefix best) {
    Prefix kept = best;
    for (Prefix twin = best.twin; twin != null; twin = twin.twin) {
      if (Bits.isSubset(best.used, twin.used)) {
        twin.outdone = true;
        kept.twin = twin.twin;
      } else {
        kept = twin;
      }
    }
  }

  private Stuck<E> stuck(Prefix furthest) {
    List<Op<E>> order = new ArrayList<>();
    for (Prefix prefix = furthest; prefix != null; prefix = prefix.parent) {
      if (prefix.last != null) {
        order.add(prefix.last);
      }
    }
    Collections.reverse(order);
    return new Stuck<>(timeline.op(furthest.rank), order);
  }
}
