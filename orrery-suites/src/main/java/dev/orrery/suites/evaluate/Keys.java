package dev.orrery.suites.evaluate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.Sha256;
import java.util.HexFormat;

/**
 * Encodes names as file names: distinct, free of dots and slashes, and alike where case is ignored.
 */
final class Keys {
  private static final int LONGEST = 120;
  private static final int DIGEST_DIGITS = 32;

  private Keys() {}

  static void check(String what, String name) {
    if (name.isEmpty() || !UTF_8.newEncoder().canEncode(name)) {
      throw new BadInputException(
          "the name of a "
              + what
              + " must be well-formed text and not empty, unlike '"
              + name
              + "'");
    }
  }

  static String of(String name) {
    if (name.length() <= LONGEST && isPlain(name)) {
      return name;
    }
    byte[] bytes = name.getBytes(UTF_8);
    StringBuilder key = new StringBuilder();
    for (byte b : bytes) {
      if (isPlain(b)) {
        key.append((char) b);
      } else {
        HexFormat.of().toHexDigits(key.append('%'), b);
      }
    }
    return key.length() <= LONGEST
        ? key.toString()
        : key.substring(0, LONGEST - DIGEST_DIGITS)
            + "~"
            + Sha256.of(bytes).substring(0, DIGEST_DIGITS);
  }

  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isPlain(name.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlain(int c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
  }
}
