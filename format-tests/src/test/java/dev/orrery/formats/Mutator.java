package dev.orrery.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages text, in which each character stands for a byte. Most changes leave its syntax whole. */
final class Mutator {
  private static final int LONGEST = 1 << 20;
  private static final Pattern ATOM =
      Pattern.compile("\"[^\"\n]{0,200}\"|-?\\d[\\d.]*|[:#]?[A-Za-z][\\w-]*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");
  private static final Pattern FIELD =
      Pattern.compile(",\"[\\w#]+\":(\"[^\"\n]*\"|[\\w.-]+)|:\\w+ [\\w:]+");
  private static final Pattern GROUP = Pattern.compile("\\[[^\\[\\]\n]*]|\\{[^{}\n]*}");
  private static final Pattern LINE = Pattern.compile("[^\n]*\n");

  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "2",
          "-1",
          "255",
          "65536",
          "2147483647",
          "2147483648",
          "-2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "9223372036854775808",
          "0.5",
          "1e400",
          "1e999999999",
          "1e-999999999",
          "9".repeat(900));
  private static final List<String> VALUES =
      List.of(
          "null",
          "nil",
          "true",
          "[]",
          "{}",
          "[null]",
          "[[]]",
          "[1]",
          "[1,2,3]",
          "{\"\":null}",
          "\"\"",
          "\" \"",
          "\"\\u0000\"",
          "\"\\ud800\"",
          "\"a/b\"",
          "\"%s{0}$1\"",
          "#{}",
          "()",
          "#_",
          "#inst \"x\"",
          "#uuid 1",
          "\\",
          "1N",
          "1M",
          "1/0",
          "NaN");
  private static final List<String> BINARY_NUMBERS =
      List.of(
          "00",
          "01",
          "02",
          "7f",
          "80",
          "ff",
          "0000",
          "7fff",
          "ffff",
          "ffffff",
          "00000000",
          "00000001",
          "0fffffff",
          "7fffffff",
          "80000000",
          "ffffffff",
          "ffffff7f",
          "ffffffff07");
  private static final String BYTES = "\"\\{}[](),:#; \t\r\n\0\u007f\u0080\u00c3\u00ef\u00ff-.e0";

  private final SplittableRandom random;

  Mutator(SplittableRandom random) {
    this.random = random;
  }

  String mutate(String text) {
    if (text.indexOf('\0') >= 0 && random.nextBoolean()) {
      return overwriteNumber(text);
    }
    String changed =
        switch (random.nextInt(16)) {
          case 0, 1 -> replace(text, NUMBER, _ -> pick(NUMBERS));
          case 2 -> replace(text, NUMBER, _ -> Integer.toString(random.nextInt(12)));
          case 3, 4 -> replace(text, ATOM, _ -> pick(VALUES));
          case 5, 6 -> replace(text, ATOM, _ -> another(text, ATOM));
          case 7 ->
              replace(
                  text, FIELD, field -> random.nextBoolean() ? "" : field + another(text, FIELD));
          case 8, 9 ->
              replace(text, GROUP, _ -> random.nextBoolean() ? pick(VALUES) : another(text, GROUP));
          case 10, 11 ->
              replace(
                  text,
                  LINE,
                  line ->
                      pick(
                          List.of(
                              "", line + line, another(text, LINE), line + another(text, LINE))));
          case 12 -> replace(text, ATOM, this::swollen);
          default -> damageBytes(text);
        };
    return changed.length() > LONGEST ? text : changed;
  }

  private String swollen(String atom) {
    int times = 1 << random.nextInt(16);
    return switch (random.nextInt(5)) {
      case 0 -> "[".repeat(times) + atom + "]".repeat(times);
      case 1 -> "{\"a\":".repeat(times) + atom + "}".repeat(times);
      case 2 -> "[" + (atom + ",").repeat(Math.min(times, LONGEST / atom.length())) + atom + "]";
      case 3 -> pick(List.of("#_", "#a ", "(", "#{")).repeat(times) + atom;
      default -> atom.charAt(0) + pick(List.of("x", "9")).repeat(times) + atom.substring(1);
    };
  }

  /** Binary data has its lengths and counts in a few bytes, or in a varint. */
  private String overwriteNumber(String text) {
    String number = new String(HexFormat.of().parseHex(pick(BINARY_NUMBERS)), ISO_8859_1);
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + number
        + text.substring(Math.min(text.length(), at + number.length()));
  }

  private String damageBytes(String text) {
    int at = random.nextInt(text.length() + 1);
    int end = Math.min(text.length(), at + random.nextInt(1 << random.nextInt(6)));
    String middle =
        switch (random.nextInt(4)) {
          case 0 -> "";
          case 1 -> String.valueOf((char) random.nextInt(256));
          case 2 -> text.substring(at, end).repeat(2);
          default -> String.valueOf(BYTES.charAt(random.nextInt(BYTES.length())));
        };
    return text.substring(0, at) + middle + (random.nextInt(10) == 0 ? "" : text.substring(end));
  }

  private String replace(String text, Pattern part, UnaryOperator<String> change) {
    return some(text, part)
        .map(
            found ->
                text.substring(0, found.start())
                    + change.apply(found.group())
                    + text.substring(found.end()))
        .orElseGet(() -> damageBytes(text));
  }

  private String another(String text, Pattern part) {
    return some(text, part).map(MatchResult::group).orElse("");
  }

  private Optional<MatchResult> some(String text, Pattern part) {
    // Without a last line end, looking for lines would take quadratic time.
    int end = part.equals(LINE) ? text.lastIndexOf('\n') + 1 : text.length();
    List<MatchResult> all = part.matcher(text).region(0, end).results().toList();
    return all.isEmpty() ? Optional.empty() : Optional.of(pick(all));
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
