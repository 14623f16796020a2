package dev.orrery.internal.util.input;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations as people type them. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\s*([0-9]{1,9}(?:\\.[0-9]{1,9})?)\\s*(ms|min|s|m|h|d)\\s*");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Duration LONGEST = Duration.ofDays(10_000);

  private Durations() {}

  /** Reads {@code 30s}, {@code 1.5m}, {@code 500ms} or {@code 1h30m}. */
  public static Duration parse(String text) {
    Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
    Duration total = Duration.ZERO;
    int end = 0;
    while (end < text.length() && part.region(end, text.length()).lookingAt()) {
      BigDecimal unit = BigDecimal.valueOf(requireNonNull(MILLIS.get(part.group(2))));
      total = total.plusMillis(new BigDecimal(part.group(1)).multiply(unit).longValue());
      end = part.end();
    }
    if (end < text.length() || total.isZero() || total.compareTo(LONGEST) > 0) {
      throw new BadInputException(
          "'"
              + text
              + "' is not a duration; write a positive number and a unit (ms, s, m, h or d), such"
              + " as 30s");
    }
    return total;
  }
}
