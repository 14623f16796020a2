package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.history.QueueSemantics.Dequeue;
import dev.orrery.check.history.QueueSemantics.DequeueAny;
import dev.orrery.check.history.QueueSemantics.Enqueue;
import dev.orrery.check.history.QueueSemantics.FindEmpty;
import dev.orrery.check.history.QueueSemantics.Use;
import dev.orrery.check.internal.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides a queue in O(n log n) when no item is enqueued twice.
 *
 * <p>Such a history is linearizable unless an item leaves that never entered, leaves twice, or
 * overtakes another, or the queue is found empty while some item must be in it at every moment.
 * Dequeues with unknown results are given to the items that were never seen to leave, earliest to
 * earliest, since no other pairing frees the queue sooner.
 */
final class UniqueQueue {
  /** An item is certainly in the queue from {@link #entered} until {@link #leaves}. */
  private static final class Stay {
    final Op<Use> enqueue;
    @Nullable Op<Use> dequeue;

    Stay(Op<Use> enqueue) {
      this.enqueue = enqueue;
    }

    long entered() {
      return enqueue.ended();
    }

    long leaves() {
      return dequeue == null ? Long.MAX_VALUE : dequeue.invoked();
    }

    boolean seenToLeave() {
      return dequeue != null && dequeue.done();
    }

    String item() {
      return Values.text(((Enqueue) enqueue.effect()).item());
    }
  }

  private final Map<Object, Stay> byItem;

  /** Sorted by the time of entering, once the dequeues are matched. */
  private final List<Stay> stays = new ArrayList<>();

  private final List<Op<Use>> unknownDequeues = new ArrayList<>();
  private long[] entered = {};

  /** At each place in {@link #stays}, the one up to there that leaves last. */
  private final List<Stay> lastToLeave = new ArrayList<>();

  private UniqueQueue(int size) {
    byItem = new HashMap<>(size);
  }

  /** Null if an item is enqueued twice. */
  static @Nullable FastPathResult<Use> decide(List<Op<Use>> ops) {
    UniqueQueue queue = new UniqueQueue(ops.size());
    for (Op<Use> op : ops) {
      if (op.effect() instanceof Enqueue enqueue) {
        Stay stay = new Stay(op);
        queue.stays.add(stay);
        if (queue.byItem.put(enqueue.item(), stay) != null) {
          return null;
        }
      } else if (op.effect() instanceof DequeueAny) {
        queue.unknownDequeues.add(op);
      }
    }
    Conflict<Use> conflict = queue.matchDequeues(ops);
    if (conflict == null) {
      queue.sortStays();
      conflict = queue.findOvertaking();
    }
    return new FastPathResult<>(conflict != null ? conflict : queue.findFalseEmpty(ops));
  }

  private @Nullable Conflict<Use> matchDequeues(List<Op<Use>> ops) {
    for (Op<Use> op : ops) {
      if (op.effect() instanceof Dequeue dequeue) {
        Stay stay = byItem.get(dequeue.item());
        if (stay == null) {
          String why =
              "No operation that may have taken effect enqueues "
                  + Values.text(dequeue.item())
                  + ".";
          return Conflict.exact(why, List.of(op), List.of());
        } else if (op.precedes(stay.enqueue)) {
          return Conflict.exact(
              stay.item() + " leaves the queue before it enters.",
              List.of(op),
              List.of(stay.enqueue));
        } else if (stay.dequeue != null) {
          return Conflict.exact(
              stay.item() + " enters the queue once and leaves it twice.",
              List.of(stay.dequeue, op),
              List.of(stay.enqueue));
        }
        stay.dequeue = op;
      }
    }
    return null;
  }

  private void sortStays() {
    stays.sort(Comparator.comparingLong(Stay::entered));
    unknownDequeues.sort(Comparator.comparingLong(Op::invoked));
    Iterator<Op<Use>> spare = unknownDequeues.iterator();
    Stay last = null;
    for (Stay stay : stays) {
      if (stay.dequeue == null && spare.hasNext()) {
        stay.dequeue = spare.next();
      }
      last = last == null || stay.leaves() > last.leaves() ? stay : last;
      lastToLeave.add(last);
    }
    entered = stays.stream().mapToLong(Stay::entered).toArray();
  }

  /** Of the items that entered before a position, the one that leaves last. */
  private @Nullable Stay longestStayFrom(long position) {
    int count = Sorted.countBelow(entered, entered.length, position);
    return count == 0 ? null : lastToLeave.get(count - 1);
  }

  private @Nullable Conflict<Use> findOvertaking() {
    for (Stay stay : stays) {
      Stay ahead = longestStayFrom(stay.enqueue.invoked());
      if (ahead != null && stay.dequeue != null && stay.dequeue.ended() < ahead.leaves()) {
        String why =
            stay.item()
                + " leaves the queue while "
                + ahead.item()
                + ", which entered first, is still in it.";
        return blockedBy(List.of(ahead), stay.dequeue, List.of(stay.enqueue), why);
      }
    }
    return null;
  }

  private @Nullable Conflict<Use> findFalseEmpty(List<Op<Use>> ops) {
    // The first moment, from each place on, at which the queue may be empty.
    long[] emptyAgain = new long[stays.size()];
    for (int i = stays.size() - 1; i >= 0; i--) {
      long leaves = lastToLeave.get(i).leaves();
      boolean relieved = i + 1 < stays.size() && entered[i + 1] < leaves;
      emptyAgain[i] = relieved ? emptyAgain[i + 1] : leaves;
    }
    for (Op<Use> op : ops) {
      if (op.effect() instanceof FindEmpty) {
        int count = Sorted.countBelow(entered, entered.length, op.invoked());
        if (count > 0 && emptyAgain[count - 1] > op.ended()) {
          return neverEmpty(op);
        }
      }
    }
    return null;
  }

  private Conflict<Use> neverEmpty(Op<Use> dequeue) {
    List<Stay> cover = new ArrayList<>();
    for (long at = dequeue.invoked();
        at <= dequeue.ended();
        at = cover.get(cover.size() - 1).leaves()) {
      cover.add(requireNonNull(longestStayFrom(at)));
    }
    String items = cover.stream().limit(10).map(Stay::item).collect(Collectors.joining(" or "));
    String why =
        "The queue is found empty, though it holds "
            + items
            + (cover.size() > 10 ? " or a later item" : "")
            + " throughout.";
    return blockedBy(cover, dequeue, List.of(), why);
  }

  /** A dequeue is impossible because of items that are in the queue. */
  private Conflict<Use> blockedBy(
      List<Stay> blockers, Op<Use> dequeue, List<Op<Use>> others, String why) {
    Set<Stay> involved = new LinkedHashSet<>(blockers);
    boolean guessed = !unknownDequeues.isEmpty();
    if (guessed) {
      // These use up the unknown dequeues that might otherwise have taken the blockers.
      long last = blockers.stream().mapToLong(Stay::entered).max().orElseThrow();
      stays.stream().filter(s -> !s.seenToLeave() && s.entered() <= last).forEach(involved::add);
    }
    List<Op<Use>> suspects = new ArrayList<>(List.of(dequeue));
    List<Op<Use>> scope = new ArrayList<>(others);
    for (Stay stay : involved) {
      suspects.add(stay.enqueue);
      if (stay.dequeue != null && stay.dequeue.done()) {
        // Without its own dequeue, an item could have left by an unknown one.
        (guessed ? suspects : scope).add(stay.dequeue);
      }
    }
    if (guessed) {
      scope.addAll(unknownDequeues);
    }
    scope.addAll(suspects);
    return new Conflict<>(suspects, scope, why, !guessed);
  }
}
