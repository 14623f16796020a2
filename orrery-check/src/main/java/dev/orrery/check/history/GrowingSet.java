package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.history.SetSemantics.OnElement;
import dev.orrery.check.history.SetSemantics.Read;
import dev.orrery.check.history.SetSemantics.Use;
import dev.orrery.check.internal.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides a set that is only added to and read, when no element is added twice.
 *
 * <p>Each read must then hold all that the smaller ones hold, and each add belongs just before the
 * smallest read with its element. That fixes the order up to ties, and it remains to compare it
 * with real time.
 */
final class GrowingSet {
  private final Map<Object, Op<Use>> adds;

  /** The adds that have a place in the order, by their indexes. */
  private final BitSet placed = new BitSet();

  /** Of the operations placed so far the one invoked last, and the first read not before it. */
  private @Nullable Op<Use> latest;

  private @Nullable Op<Use> readAfterLatest;

  private GrowingSet(int size) {
    adds = new LinkedHashMap<>(2 * size);
  }

  /** Null if there is anything but reads and adds of distinct elements. */
  static @Nullable FastPathResult<Use> decide(List<Op<Use>> ops) {
    GrowingSet set = new GrowingSet(ops.size());
    TreeMap<Integer, List<Op<Use>>> readsBySize = new TreeMap<>();
    for (Op<Use> op : ops) {
      if (op.effect() instanceof OnElement change) {
        boolean adds = Boolean.TRUE.equals(change.after()) && !Boolean.TRUE.equals(change.before());
        if (!adds || set.adds.put(change.element(), op) != null) {
          return null;
        }

      } else {
        readsBySize.computeIfAbsent(seen(op).size(), size -> new ArrayList<>()).add(op);
      }
    }
    return new FastPathResult<>(set.findConflict(readsBySize.values()));
  }

  private static Set<Object> seen(Op<Use> read) {
    return requireNonNull(((Read) read.effect()).elements());
  }

  private @Nullable Conflict<Use> findConflict(Collection<List<Op<Use>>> levels) {
    for (List<Op<Use>> reads : levels) {
      for (Op<Use> read : reads) {
        Conflict<Use> conflict = findUnaddedElement(read);
        if (conflict != null) {
          return conflict;
        }
      }
    }
    return placeAll(levels);
  }

  private @Nullable Conflict<Use> findUnaddedElement(Op<Use> read) {
    Object element = first(seen(read), e -> !adds.containsKey(e) || read.precedes(adds.get(e)));
    if (element == null) {
      return null;
    }
    Op<Use> add = adds.get(element);
    String why = "Nothing adds " + Values.text(element) + " before the read ends.";
    return Conflict.exact(why, List.of(read), add == null ? List.of() : List.of(add));
  }

  private @Nullable Conflict<Use> placeAll(Collection<List<Op<Use>>> levels) {
    Op<Use> smaller = null;
    for (List<Op<Use>> reads : levels) {
      for (Op<Use> read : reads) {
        if (smaller != null && !seen(read).containsAll(seen(smaller))) {
          return diverging(smaller, read);
        }
        smaller = read;
      }
      Conflict<Use> conflict = place(takeAdds(reads.get(0)), reads.get(0));
      if (conflict == null) {
        conflict = place(reads, reads.get(0));
      }
      if (conflict != null) {
        return conflict;
      }
    }
    return place(adds.values().stream().filter(add -> !placed.get(add.index())).toList(), null);
  }

  private List<Op<Use>> takeAdds(Op<Use> read) {
    List<Op<Use>> taken = new ArrayList<>();
    for (Object element : seen(read)) {
      Op<Use> add = requireNonNull(adds.get(element));
      if (!placed.get(add.index())) {
        placed.set(add.index());
        taken.add(add);
      }
    }
    taken.sort(Comparator.comparingInt(Op::index));
    return taken;
  }

  /** Puts operations, in any order among themselves, after all that are placed. */
  private @Nullable Conflict<Use> place(Collection<Op<Use>> block, @Nullable Op<Use> read) {
    for (Op<Use> op : block) {
      if (latest != null && op.precedes(latest)) {
        return tooEarly(op, latest, requireNonNull(readAfterLatest));
      }
    }
    for (Op<Use> op : block) {
      if (latest == null || op.invoked() > latest.invoked()) {
        latest = op;
        readAfterLatest = op.effect() instanceof Read ? op : read;
      }
    }
    return null;
  }

  /** An operation must follow another, as a read shows, yet ended before that one began. */
  private static Conflict<Use> tooEarly(Op<Use> early, Op<Use> late, Op<Use> read) {
    if (early.effect() instanceof OnElement add) {
      String lost = Values.text(add.element());
      return late.effect() instanceof OnElement later
          ? Conflict.exact(
              "The read has "
                  + Values.text(later.element())
                  + " and lacks "
                  + lost
                  + ", which was added earlier.",
              List.of(early, read),
              List.of(late))
          : Conflict.exact(
              "The read lacks " + lost + ", which was added before it began.",
              List.of(early, read),
              List.of());
    }
    String lost = Values.text(missing(seen(early), seen(late)));
    return Conflict.exact(
        "A read lacks " + lost + ", which an earlier read had.", List.of(early, late), List.of());
  }

  private static Conflict<Use> diverging(Op<Use> one, Op<Use> other) {
    String why =
        "One read has %s without %s, and the other the reverse, though nothing is removed."
            .formatted(
                Values.text(missing(seen(one), seen(other))),
                Values.text(missing(seen(other), seen(one))));
    return Conflict.exact(why, List.of(one, other), List.of());
  }

  private static @Nullable Object missing(Set<Object> from, Set<Object> in) {
    return first(from, element -> !in.contains(element));
  }

  /** An element that passes a test: the same one, whatever the order of the set. */
  private static @Nullable Object first(Set<Object> elements, Predicate<Object> test) {
    return elements.stream().filter(test).min(Comparator.comparing(Values::text)).orElse(null);
  }
}
