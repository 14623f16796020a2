package dev.orrery.internal.util.values;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Round numbers near a given one, for shrinking. */
public final class RoundNumbers {
  private RoundNumbers() {}

  /** Rounder and smaller amounts of the same sign, smallest first. */
  public static List<Long> rounder(long amount) {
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
