package dev.orrery;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Locale;

/** Seeds as people see them: hexadecimal, so that any seed printed can be given back. */
public final class Seeds {
  private Seeds() {}

  /** A seed that differs from call to call, and is short enough to read out. */
  public static long fresh() {
    return Integer.toUnsignedLong(new SecureRandom().nextInt());
  }

  /** At least eight hexadecimal digits. */
  public static String format(long seed) {
    return String.format(Locale.ROOT, "%08x", seed);
  }

  /** Reads up to 16 hexadecimal digits, or a longer decimal number that fits in 64 bits. */
  public static long parse(String text) {
    String digits = text.strip().replaceFirst("^0[xX]", "");
    if (digits.matches("[0-9a-fA-F]{1,16}")) {
      return Long.parseUnsignedLong(digits, 16);
    } else if (digits.matches("[0-9]{17,20}") && new BigInteger(digits).bitLength() <= Long.SIZE) {
      return Long.parseUnsignedLong(digits);
    }
    throw new BadInputException(
        "'"
            + text
            + "' is not a seed; a seed is up to 16 hexadecimal digits, such as 1 or 8f31c2d4");
  }
}
