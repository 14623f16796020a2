package dev.orrery;

import java.util.List;
import java.util.Random;

/**
 * A source of chance. A simulation draws from the seed, a replay reads the trace, and an exhaustive
 * search tries every outcome, so keep bounds small in a system that is explored.
 */
@FunctionalInterface
public interface Choices {
  /** A number from zero up to, and not including, a positive bound. */
  long nextLong(long bound);

  /** A number from zero up to, and not including, a positive bound. */
  default int nextInt(int bound) {
    return (int) nextLong(bound);
  }

  /** True or false. */
  default boolean nextBoolean() {
    return nextLong(2) == 1;
  }

  /** One of the options. */
  default <T> T pick(List<T> options) {
    return options.get(nextInt(options.size()));
  }

  /** These choices behind the JDK's class, for a library that takes one. */
  default Random asRandom() {
    return new Random(0) {
      @Override
      protected int next(int bits) {
        return (int) Choices.this.nextLong(1L << bits);
      }

      @Override
      public int nextInt(int bound) {
        return Choices.this.nextInt(bound);
      }
    };
  }
}
