package dev.orrery.internal.search.shrink;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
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

  /** Rounder and smaller amounts of the same sign, smallest first. */
  static List<Long> rounder(long amount) {
    List<Long> options = new ArrayList<>();
    long size = Math.abs(amount);
    for (long unit = 1; unit > 0 && unit <= size; unit *= 10) {
      for (long option : List.of(unit, 2 * unit, 5 * unit)) {
        if (option < size && option >= size / 100) {
          options.add(Long.signum(amount) * option);
        }
      }
    }
    long leading =
        BigDecimal.valueOf(amount).round(new MathContext(2, RoundingMode.DOWN)).longValue();
    if (leading != amount && !options.contains(leading)) {
      options.add(leading);
    }
    return options;
  }
}
