package dev.orrery.check.transactions;

import dev.orrery.check.transactions.Rules.Cycles;
import dev.orrery.check.transactions.Rules.Order;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Decides a level by trying every order of commits on a database, with no graph of dependencies.
 */
record BruteForce(Rules rules, List<Entry> all) {
  static boolean allows(IsolationLevel level, History history) {
    List<Entry> live = history.entries().stream().filter(e -> e.ending() != Ending.FAILED).toList();
    return new BruteForce(level.rules(), live).canFinish(List.of(), List.of(Map.of()));
  }

  private boolean canFinish(List<Entry> order, List<Map<Object, Object>> states) {
    List<Entry> left = new ArrayList<>(all);
    order.forEach(left::remove);
    if (left.stream().noneMatch(entry -> entry.ending() == Ending.DONE)) {
      return true;
    }
    for (Entry next : left) {
      if (left.stream().noneMatch(other -> precedes(other, next))
          && canCommit(next, order, states)) {
        Map<Object, Object> state =
            RandomTransactions.applied(states.get(order.size()), accesses(next));
        if (canFinish(plus(order, next), plus(states, state))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean precedes(Entry one, Entry other) {
    return one.ending() == Ending.DONE
        && one.ended() < other.invoked()
        && (rules.order() == Order.REALTIME
            || (rules.order() == Order.PROCESS && one.process().equals(other.process())));
  }

  private boolean canCommit(Entry entry, List<Entry> order, List<Map<Object, Object>> states) {
    List<List<?>> accesses = accesses(entry);
    if (entry.ending() == Ending.UNKNOWN) {
      return true;
    } else if (rules.cycles() == Cycles.OF_WRITES_AND_READS) {
      // Each read sees any earlier commit; but a key that it has written, it holds.
      return IntStream.range(0, accesses.size())
          .allMatch(
              i ->
                  writes(accesses.subList(0, i), accesses.get(i).get(1))
                      ? fits(accesses, i, states.get(order.size()))
                      : states.stream().anyMatch(state -> fits(accesses, i, state)));
    }
    for (int snapshot = order.size(); snapshot >= 0; snapshot--) {
      Map<Object, Object> state = states.get(snapshot);
      if (IntStream.range(0, accesses.size()).allMatch(i -> fits(accesses, i, state))) {
        return true;
      } else if (rules.cycles() == Cycles.ALL
          || snapshot == 0
          || mustSee(entry, order.get(snapshot - 1))) {
        break;
      }
    }
    return false;
  }

  /** Under snapshot isolation, of two that write one key the second sees the first. */
  private boolean mustSee(Entry entry, Entry earlier) {
    return precedes(earlier, entry)
        || accesses(entry).stream()
            .anyMatch(
                access -> !access.get(0).equals("r") && writes(accesses(earlier), access.get(1)));
  }

  private static boolean writes(List<List<?>> accesses, Object key) {
    return accesses.stream()
        .anyMatch(access -> !access.get(0).equals("r") && access.get(1).equals(key));
  }

  private static boolean fits(List<List<?>> accesses, int index, Map<Object, Object> state) {
    List<?> access = accesses.get(index);
    return !access.get(0).equals("r")
        || Objects.equals(
            access.get(2),
            RandomTransactions.applied(state, accesses.subList(0, index)).get(access.get(1)));
  }

  private static List<List<?>> accesses(Entry entry) {
    return ((List<?>) entry.value()).stream().<List<?>>map(access -> (List<?>) access).toList();
  }

  private static <T> List<T> plus(List<T> list, T item) {
    List<T> longer = new ArrayList<>(list);
    longer.add(item);
    return longer;
  }
}
