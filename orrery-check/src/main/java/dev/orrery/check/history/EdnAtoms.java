package dev.orrery.check.history;

import dev.orrery.check.internal.Values;
import dev.orrery.internal.util.input.TextInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of EDN that hold no others: numbers, names, strings and characters. */
final class EdnAtoms {
  private static final int DIGITS_OF_LONG = 18;
  private static final int LONGEST_NUMBER = 1_000;
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+N?");
  private static final Pattern REAL = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d{1,9})?M?");
  private static final Pattern RATIO = Pattern.compile("[-+]?\\d+/\\d+");

  private final TextInput input;
  private final StringBuilder text = new StringBuilder();

  /** Keywords repeat on every line, and one copy of each is enough. */
  private final Map<String, Edn.Name> keywords = new HashMap<>();

  EdnAtoms(TextInput input) {
    this.input = input;
  }

  /** A number, keyword or symbol, or nil, true or false. */
  @Nullable Object bare() {
    scanWord();
    long number = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9 || i == DIGITS_OF_LONG) {
        return meaning(text.toString());
      }
      number = 10 * number + digit;
    }
    return number;
  }

  /** The characters up to the next delimiter. */
  String word() {
    scanWord();
    return text.toString();
  }

  private void scanWord() {
    text.setLength(0);
    while (!endsWord(input.peek())) {
      text.append((char) input.read());
    }
  }

  private static boolean endsWord(int next) {
    return switch (next) {
      case -1, ' ', '\n', ',', ';', '"', '(', ')', '[', ']', '{', '}' -> true;
      default -> Character.isWhitespace(next);
    };
  }

  private @Nullable Object meaning(String word) {
    if (word.charAt(0) == ':') {
      return keywords.computeIfAbsent(word, keyword -> new Edn.Name(":", keyword.substring(1)));
    }
    return switch (word) {
      case "nil" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> numberOrSymbol(word);
    };
  }

  private @Nullable Object numberOrSymbol(String word) {
    if (!REAL.matcher(word).matches() && !INTEGER.matcher(word).matches()) {
      return RATIO.matcher(word).matches() ? new Edn.Literal(word) : new Edn.Name("", word);
    } else if (word.length() > LONGEST_NUMBER) {
      throw input.error("a number is longer than the limit of " + LONGEST_NUMBER + " digits");
    } else if (INTEGER.matcher(word).matches()) {
      return Values.normal(new BigInteger(word.replace("N", "")));
    } else if (word.endsWith("M")) {
      return new BigDecimal(word.replace("M", "")).stripTrailingZeros();
    }
    return Double.valueOf(word);
  }

  /** A character, whose backslash has been read. */
  Edn.Name character() {
    char first = next();
    return new Edn.Name("\\", Character.isLetter(first) ? first + word() : String.valueOf(first));
  }

  /** A string, whose opening quote has been read. */
  String string() {
    text.setLength(0);
    for (char next = next(); next != '"'; next = next()) {
      text.append(next == '\\' ? escaped() : next);
    }
    return text.toString();
  }

  private char escaped() {
    char code = next();
    int known = "tnrbf\\\"/".indexOf(code);
    if (known >= 0) {
      return "\t\n\r\b\f\\\"/".charAt(known);
    } else if (code != 'u' || !input.lookAhead(4).matches("\\p{XDigit}{4}")) {
      throw input.error("malformed or cut-off EDN: a string has the escape \\" + code);
    }
    char unit = (char) Integer.parseInt(input.lookAhead(4), 16);
    input.pass(4);
    return unit;
  }

  /** A regular expression, whose opening quote has been read. Its escapes are its own. */
  Edn.Literal pattern() {
    text.setLength(0);
    for (char next = next(); next != '"'; next = next()) {
      text.append(next);
      if (next == '\\') {
        text.append(next());
      }
    }
    return new Edn.Literal("#\"" + text + "\"");
  }

  /** An object as older Clojure prints it, {@code #<Type text>}, after the opening bracket. */
  Edn.Literal unreadable() {
    text.setLength(0);
    for (int open = 1; open > 0; ) {
      char next = next();
      open += next == '<' ? 1 : next == '>' ? -1 : 0;
      text.append(next);
    }
    return new Edn.Literal("#<" + text);
  }

  /** The next character, which must be there. */
  char next() {
    int next = input.read();
    if (next < 0) {
      throw input.error("the EDN is cut off by the end of the file");
    }
    return (char) next;
  }
}
