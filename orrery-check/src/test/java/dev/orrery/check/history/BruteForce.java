package dev.orrery.check.history;

import dev.orrery.Call;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tries every order of a small history, with no cache and no cleverness. */
final class BruteForce {
  private BruteForce() {}

  /** Whether some order holds all the required entries, and any others that did not fail. */
  static boolean hasOrder(Workload workload, List<Entry> entries, Predicate<Entry> required) {
    List<Entry> possible = entries.stream().filter(e -> e.ending() != Ending.FAILED).toList();
    return extend(workload, List.of(), possible, required);
  }

  private static boolean extend(
      Workload workload, List<Entry> order, List<Entry> rest, Predicate<Entry> required) {
    if (rest.stream().noneMatch(required)) {
      return true;
    }
    for (Entry next : rest) {
      Predicate<Entry> passed = e -> e.ending() == Ending.DONE && e.ended() < next.invoked();
      List<Entry> longer = Stream.concat(order.stream(), Stream.of(next)).toList();
      if (rest.stream().noneMatch(passed.and(required)) && isLegal(workload, longer)) {
        List<Entry> left = rest.stream().filter(passed.negate().and(e -> !e.equals(next))).toList();
        if (extend(workload, longer, left, required)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isLegal(Workload workload, List<Entry> order) {
    Workload.Store store = new Workload.Store();
    for (Entry entry : order) {
      Object result = workload.run(store, new Call(entry.function(), entry.key(), entry.value()));
      if (entry.ending() == Ending.DONE && !Objects.equals(result, entry.result())) {
        return false;
      }
    }
    return true;
  }
}
