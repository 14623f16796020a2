package dev.orrery.internal.util.values;

import dev.orrery.Choices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One stream of seeded randomness (SplitMix64). It uses {@link StrictMath}, to be portable. */
public final class Rng implements Choices {
  private long state;

  public Rng(long seed) {
    state = seed;
  }

  /** The stream for one purpose under a seed. */
  public static Rng of(long seed, String purpose) {
    return new Rng(Mix.of(seed, purpose));
  }

  public void reseed(long seed) {
    state = seed;
  }

  public long nextBits() {
    state += Mix.GOLDEN;
    return Mix.scramble(state);
  }

  @Override
  public long nextLong(long bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("a bound must be positive, got " + bound);
    }
    return Mix.below(nextBits(), bound);
  }

  public double nextFraction() {
    return Mix.fraction(nextBits());
  }

  public boolean chance(double probability) {
    return nextFraction() < probability;
  }

  /** A number in a closed range, each order of magnitude as likely as another. */
  public long logUniform(long min, long max) {
    return logUniform(nextBits(), min, max);
  }

  public static long logUniform(long bits, long min, long max) {
    double low = Math.max(min, 1);
    double drawn = low * StrictMath.pow((max + 1.0) / low, Mix.fraction(bits));
    return Math.max(min, Math.min(max, (long) drawn));
  }

  /** The wait for the next of a series of independent events. */
  public long exponential(long mean) {
    return (long) (-mean * StrictMath.log(1 - nextFraction()));
  }

  public <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    for (int i = copy.size() - 1; i > 0; i--) {
      Collections.swap(copy, i, nextInt(i + 1));
    }
    return copy;
  }
}
