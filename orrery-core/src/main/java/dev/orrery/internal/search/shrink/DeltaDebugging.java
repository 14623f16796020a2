package dev.orrery.internal.search.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Delta debugging: tries removing ever smaller chunks of a list. */
public final class DeltaDebugging {
  private DeltaDebugging() {}

  /**
   * Goes over the list once for each chunk size, from the end, where removals disturb least.
   *
   * @param current the list as it now is, which an accepted attempt changes
   * @param attempt tries a smaller list, and says whether it was accepted
   * @return whether any was
   */
  public static <T> boolean remove(
      Supplier<List<T>> current, Predicate<List<T>> attempt, ShrinkBudget budget) {
    boolean any = false;
    for (int size = current.get().size(); size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
      int end = current.get().size();
      while (end > 0 && !budget.isSpent()) {
        int start = Math.max(0, end - size);
        any |= attempt.test(without(current.get(), start, end));
        end = Math.min(start, current.get().size());
      }
    }
    return any;
  }

  static <T> List<T> without(List<T> list, int start, int end) {
    List<T> rest = new ArrayList<>(list);
    rest.subList(start, end).clear();
    return rest;
  }

  static <T> List<T> replace(List<T> list, int index, T item) {
    List<T> copy = new ArrayList<>(list);
    copy.set(index, item);
    return copy;
  }
}
