package dev.orrery.internal.util.input;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.values.Mix;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Users' text on its way into parameters, file names and commands, where it must stay text. */
public final class Words {
  private static final int LONGEST_NAME = 120;

  private Words() {}

  /** Reads settings of the form {@code key=value}. A key may be given only once. */
  public static Map<String, String> settings(List<String> pairs) {
    Map<String, String> settings = new TreeMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        throw new BadInputException("'" + pair + "' is not a setting; write key=value");
      }
      String key = pair.substring(0, equals).strip();
      if (settings.put(key, pair.substring(equals + 1).strip()) != null) {
        throw new BadInputException("the parameter '" + key + "' is set twice; give it one value");
      }
    }
    return settings;
  }

  /** One part of a path, which cannot leave its directory. Different names stay different. */
  public static String fileName(String name) {
    String plain = name.replace('#', '.').replaceAll("[^A-Za-z0-9._-]", "_");
    if (plain.equals(name.replace('#', '.'))
        && plain.matches("\\w.*")
        && plain.length() <= LONGEST_NAME) {
      return plain;
    }
    String head =
        plain.substring(0, Math.min(plain.length(), LONGEST_NAME)).replaceFirst("^[.-]+", "_");
    return head + "-" + Mix.hex(Mix.text(name)).substring(0, 8);
  }

  /** A command that a POSIX shell reads back as these words. */
  public static String shell(List<String> words) {
    return words.stream()
        .map(
            word ->
                word.matches("[\\w./=:,+@-][\\w./=:,+@#-]*")
                    ? word
                    : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
