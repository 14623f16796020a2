package dev.orrery.internal.util.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A text file, streamed. It follows a byte order mark, gives every line ending as {@code \n},
 * counts lines, and refuses a record that is too long before it has been read into memory.
 */
public final class TextInput extends Reader {
  private static final int LONGEST_CAUSE = 800;

  /** The most characters in one line, or in one record that spans lines. */
  public static final int MAX_RECORD = 16 << 20;

  /** The deepest nesting of lists and maps. */
  public static final int MAX_DEPTH = 100;

  private static final int BUFFER = 1 << 16;

  private final String file;
  private final Reader source;
  private final char[] buffer = new char[BUFFER];
  private int position;
  private int limit;
  private boolean afterReturn;
  private long line = 1;
  private long recordLine = 1;
  private int recordSize;

  private TextInput(String file, Reader source) {
    this.file = file;
    this.source = source;
  }

  /** Opens a file for the length of a job. A failure to read it is bad input. */
  public static <T> T read(Path file, Function<TextInput, T> job) {
    try (TextInput input = open(file)) {
      return job.apply(input);
    }
  }

  /** Opens a file, which the caller must close. */
  public static TextInput open(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadInputException(file + ": this is a directory, not a file");
    }
    try {
      return new TextInput(
          file.toString(), decoding(new BufferedInputStream(Files.newInputStream(file))));
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": no such file", e);
    } catch (AccessDeniedException e) {
      throw new BadInputException(file + ": permission denied", e);
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** Text that is in memory already, under the name that errors give it. */
  public static TextInput of(String name, String text) {
    return new TextInput(name, new StringReader(text));
  }

  /** Bad bytes become NUL, which no text has, so that they are reported at their own line. */
  private static Reader decoding(InputStream bytes) throws IOException {
    CharsetDecoder decoder = skipMark(bytes).newDecoder();
    return new InputStreamReader(
        bytes, decoder.onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\0"));
  }

  private static Charset skipMark(InputStream bytes) throws IOException {
    bytes.mark(3);
    String start = HexFormat.of().formatHex(bytes.readNBytes(3));
    if (start.equals("efbbbf")) {
      return UTF_8;
    }
    bytes.reset();
    return start.startsWith("fffe") || start.startsWith("feff") ? StandardCharsets.UTF_16 : UTF_8;
  }

  /** The line of the next character, from 1. */
  public long line() {
    return line;
  }

  /** Begins a record at a line. The limit on size applies afresh. */
  public void startRecord(long atLine) {
    recordLine = atLine;
    recordSize = 0;
  }

  /** An error at a line of this file. A cause that quotes a huge value loses its middle. */
  public BadInputException error(long atLine, String cause) {
    int half = LONGEST_CAUSE / 2;
    String brief =
        cause.length() <= LONGEST_CAUSE
            ? cause
            : cause.substring(0, half) + " ... " + cause.substring(cause.length() - half);
    return new BadLineException(file + ":" + atLine, brief);
  }

  /** An error in the record that is being read. */
  public BadInputException error(String cause) {
    return error(recordLine, cause);
  }

  /** The next character, or -1, which stays unread. */
  public int peek() {
    return position < limit || fill() ? buffer[position] : -1;
  }

  /** Up to so many of the next characters, which stay unread. */
  public String lookAhead(int count) {
    boolean more = true;
    while (more && limit - position < count) {
      more = fill();
    }
    return new String(buffer, position, Math.min(count, limit - position));
  }

  /**
   * The letters, digits and marks {@code :-_/} that come next, which stay unread. Empty unless a
   * space, a comma or a closing bracket is seen to end them.
   */
  public String peekWord() {
    for (int end = position; end < limit; end++) {
      char c = buffer[end];
      if (c == ' ' || c == ',' || c == '}' || c == ']' || c == '\n') {
        return new String(buffer, position, end - position);
      } else if (!Character.isLetterOrDigit(c) && c != ':' && c != '-' && c != '_' && c != '/') {
        break;
      }
    }
    return "";
  }

  /** Reads so many characters. */
  public void pass(int count) {
    for (int i = 0; i < count; i++) {
      read();
    }
  }

  @Override
  public int read() {
    int next = peek();
    if (next >= 0) {
      position++;
      line += next == '\n' ? 1 : 0;
      if (++recordSize > MAX_RECORD) {
        throw error("a line or record is longer than the limit of " + MAX_RECORD + " characters");
      } else if (next == 0) {
        throw error(line, "this is not text in UTF-8 or UTF-16");
      }
    }
    return next;
  }

  /** Reads no further than the end of a line, so that a parser's buffer keeps errors in order. */
  @Override
  public int read(char[] into, int offset, int length) {
    if (length == 0 || peek() < 0) {
      return length == 0 ? 0 : -1;
    }
    // All but the last character need none of the checks that reading one makes.
    int most = Math.min(Math.min(length, limit - position) - 1, MAX_RECORD - recordSize);
    int count = 0;
    while (count < most && buffer[position + count] > '\n') {
      count++;
    }
    System.arraycopy(buffer, position, into, offset, count);
    position += count;
    recordSize += count;
    into[offset + count] = (char) read();
    return count + 1;
  }

  /** Takes back the character just read. */
  public void unread() {
    position--;
    recordSize--;
    line -= buffer[position] == '\n' ? 1 : 0;
  }

  /** Skips white space, however much there is. */
  public void skipBlanks() {
    while (peek() >= 0 && Character.isWhitespace(peek())) {
      startRecord(line);
      read();
    }
  }

  /** The rest of the line, as a record. */
  public String readLine() {
    startRecord(line);
    StringBuilder text = new StringBuilder();
    for (int next = read(); next >= 0 && next != '\n'; next = read()) {
      text.append((char) next);
    }
    return text.toString();
  }

  /** The next line that is not blank, stripped, as a record; null at the end. */
  public @Nullable String nextLine() {
    while (peek() >= 0) {
      String text = readLine().strip();
      if (!text.isEmpty()) {
        return text;
      }
    }
    return null;
  }

  /** The file, and the line of the record that is being read. */
  public String place() {
    return file + ":" + recordLine;
  }

  /** Whether all has been read, and the last line has no ending. */
  public boolean stoppedInMidLine() {
    return peek() < 0 && position > 0 && buffer[position - 1] != '\n';
  }

  /** Reads more, keeping what is unread and the one character before it. */
  private boolean fill() {
    int from = Math.max(0, position - 1);
    System.arraycopy(buffer, from, buffer, 0, limit - from);
    position -= from;
    limit -= from;
    int before = limit;
    while (limit == before) {
      int end = before + readSource(before);
      if (end < before) {
        return false;
      }
      for (int i = before; i < end; i++) {
        char next = buffer[i];
        if (next != '\n' || !afterReturn) {
          buffer[limit++] = next == '\r' ? '\n' : next;
        }
        afterReturn = next == '\r';
      }
    }
    return true;
  }

  private int readSource(int offset) {
    try {
      return source.read(buffer, offset, BUFFER - offset);
    } catch (IOException e) {
      throw error(line, "cannot be read: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    try {
      source.close();
    } catch (IOException e) {
      throw error(line, "cannot be read: " + e.getMessage());
    }
  }
}
