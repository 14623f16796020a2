package dev.orrery.internal.util.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.util.values.Text;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What all decoders need: taking parts from a buffer, and showing bytes without escapes. */
final class Bytes {
  private static final int LONGEST_MESSAGE = 1 << 28;
  private static final int LONGEST_TEXT = 200;
  private static final int MOST_ITEMS = 6;

  /** How much of some binary data is searched for text. */
  private static final int SEARCHED = 4_096;

  private static final Pattern PRINTABLE_RUN = Pattern.compile("[ -~]{7,}");
  private static final Pattern WORD = Pattern.compile("[a-z]{5}|[A-Z]{5}");
  private static final Pattern WIDE_CHARACTER = Pattern.compile("\0([ -~])");
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private Bytes() {}

  /** Says that the bytes are not of the protocol, unless a condition holds. */
  static void expect(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not of this protocol");
    }
  }

  /** The next so many bytes, as a buffer of their own. */
  static ByteBuffer take(ByteBuffer bytes, long length) {
    expect(length >= 0 && length <= LONGEST_MESSAGE);
    if (length > bytes.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer part = bytes.slice(bytes.position(), (int) length);
    bytes.position(bytes.position() + (int) length);
    return part;
  }

  /** The bytes before a delimiter, which is passed too. */
  static ByteBuffer takeUntil(ByteBuffer bytes, char delimiter) {
    int start = bytes.position();
    byte next;
    do {
      next = bytes.get();
    } while (next != delimiter);
    return bytes.slice(start, bytes.position() - start - 1);
  }

  /** A line without its end, which is LF or CRLF. */
  static String line(ByteBuffer bytes) {
    String line = string(takeUntil(bytes, '\n'));
    return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
  }

  /** The next byte, which stays where it is. */
  static byte peek(ByteBuffer bytes) {
    return bytes.duplicate().get();
  }

  static String string(ByteBuffer bytes) {
    return UTF_8.decode(bytes.duplicate()).toString();
  }

  /** A number in groups of seven bits, the lowest first. */
  static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      expect(shift < Long.SIZE);
      byte next = bytes.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /**
   * Words from the inside of a message that is all there. If it is not laid out as expected, as in
   * a later version of a protocol, there are none, and the messages after it can still be read.
   */
  static String detail(Supplier<String> reading) {
    try {
      return reading.get();
    } catch (BufferUnderflowException | IllegalArgumentException unexpected) {
      return "";
    }
  }

  /** The bytes as text, if that is what they are. */
  static Optional<String> text(ByteBuffer bytes) {
    try {
      String text = UTF_8.newDecoder().decode(bytes.duplicate()).toString();
      return text.chars().anyMatch(c -> Character.isISOControl(c) && "\t\r\n".indexOf(c) < 0)
          ? Optional.empty()
          : Optional.of(text);
    } catch (CharacterCodingException binary) {
      return Optional.empty();
    }
  }

  /** Text in quotes. Anything else by its size, with any words that lie in it. */
  static String show(ByteBuffer bytes) {
    return text(bytes).map(Bytes::quote).orElseGet(() -> size(bytes.remaining()) + words(bytes));
  }

  static String size(long bytes) {
    return Text.count(bytes, "byte");
  }

  /** Text on one line, with nothing in it that a terminal would obey. */
  static String oneLine(String text, int length) {
    return Text.clip(SPACE.matcher(Text.clip(text, 4 * length)).replaceAll(" ").strip(), length);
  }

  /** A list that keeps both its ends if it is long. */
  static String some(List<String> items, String separator) {
    return some(items, separator, MOST_ITEMS);
  }

  static String some(List<String> items, String separator, int most) {
    if (items.size() <= most) {
      return String.join(separator, items);
    }
    List<String> shown = new ArrayList<>(items.subList(0, most - 3));
    shown.add("(" + Text.count(items.size() - most + 1L) + " more)");
    shown.addAll(items.subList(items.size() - 2, items.size()));
    return String.join(separator, shown);
  }

  /** The name at a place in a list, or else the number. */
  static String named(List<String> names, int index) {
    return index >= 0 && index < names.size() ? names.get(index) : Integer.toString(index);
  }

  private static String quote(String text) {
    return '"' + oneLine(text, LONGEST_TEXT) + '"';
  }

  /** Java's protocols often carry their strings as UTF-16. */
  private static String words(ByteBuffer bytes) {
    String start =
        ISO_8859_1
            .decode(take(bytes.duplicate(), Math.min(bytes.remaining(), SEARCHED)))
            .toString();
    List<String> found = runs(start);
    if (found.isEmpty()) {
      found = runs(WIDE_CHARACTER.matcher(start).replaceAll("$1"));
    }
    return found.isEmpty() ? "" : " with " + quote(String.join(" ", found));
  }

  private static List<String> runs(String text) {
    return PRINTABLE_RUN
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .map(Bytes::withoutLength)
        .filter(run -> WORD.matcher(run).find())
        .toList();
  }

  /** The length before a string may itself be a printable byte. */
  private static String withoutLength(String run) {
    return run.charAt(0) == run.length() - 1 ? run.substring(1) : run;
  }
}
