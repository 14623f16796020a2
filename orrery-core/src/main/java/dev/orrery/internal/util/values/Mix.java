package dev.orrery.internal.util.values;

import java.util.HexFormat;

/** 64-bit hashing that is the same on every JVM. Stored hashes depend on every constant here. */
public final class Mix {
  static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private Mix() {}

  /** Spreads every bit of the input over the output, one to one (SplitMix64's finaliser). */
  public static long scramble(long x) {
    x = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
    x = (x ^ (x >>> 27)) * 0x94D049BB133111EBL;
    return x ^ (x >>> 31);
  }

  /** Adds a value to a running hash. Cheap; scramble the result before using its low bits. */
  public static long fold(long hash, long value) {
    long x = (hash ^ value) * GOLDEN;
    return (x ^ (x >>> 32)) + 0x632BE59BD9B4E019L;
  }

  /** A well-mixed value for a key under a seed. */
  public static long of(long seed, long key) {
    return scramble(seed + scramble(key + GOLDEN));
  }

  public static long of(long seed, String key) {
    return of(seed, text(key));
  }

  public static long text(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = fold(hash, text.charAt(i));
    }
    return hash;
  }

  /** Maps random bits evenly to a number from zero up to a positive bound. */
  public static long below(long bits, long bound) {
    return Math.multiplyHigh(bits, bound) + ((bits >> 63) & bound);
  }

  /** Maps random bits evenly to a number from zero up to one. */
  public static double fraction(long bits) {
    return (bits >>> 11) * 0x1.0p-53;
  }

  public static String hex(long hash) {
    return HexFormat.of().toHexDigits(hash);
  }
}
