package dev.orrery.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of a text file that are not blank. It takes any line ending, and UTF-8 or UTF-16
 * with a byte-order mark. Every failure is a {@link BadInputException} that names file and line.
 */
public final class LineReader implements AutoCloseable {
  private final Path file;
  private final int maxLength;
  private final Reader reader;
  private final char[] buffer = new char[8192];
  private int position;
  private int filled;
  private boolean afterReturn;
  private long line;

  public LineReader(Path file, int maxLength) {
    this.file = file;
    this.maxLength = maxLength;
    this.reader = open(file);
  }

  /** The next line that is not blank, stripped, or null at the end. */
  public @Nullable String next() {
    try {
      for (String text = rawLine(); text != null; text = rawLine()) {
        String stripped = text.replace("\uFEFF", "").strip();
        if (!stripped.isEmpty()) {
          return stripped;
        }
      }
      return null;
    } catch (CharacterCodingException e) {
      throw new BadInputException(file + ": this is not text in UTF-8 or UTF-16", e);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** An error at the line last read. */
  public BadInputException error(String cause) {
    return new BadInputException(place() + ": " + cause);
  }

  /** The file and the line last read. */
  public String place() {
    return file + ":" + Math.max(1, line);
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private @Nullable String rawLine() throws IOException {
    StringBuilder text = new StringBuilder();
    while (position < filled || fill()) {
      char c = buffer[position++];
      boolean secondHalf = afterReturn && c == '\n';
      afterReturn = c == '\r';
      if (c != '\n' && c != '\r') {
        text.append(c);
      } else if (!secondHalf) {
        line++;
        return text.toString();
      }
      if (text.length() > maxLength) {
        line++;
        throw error("the line is longer than the limit of " + maxLength + " characters");
      }
    }
    line += text.isEmpty() ? 0 : 1;
    return text.isEmpty() ? null : text.toString();
  }

  private boolean fill() throws IOException {
    position = 0;
    filled = Math.max(0, reader.read(buffer));
    return filled > 0;
  }

  private static Reader open(Path file) {
    try {
      if (Files.isDirectory(file)) {
        throw new BadInputException(file + ": this is a directory, not a file");
      }
      InputStream in = new BufferedInputStream(Files.newInputStream(file));
      in.mark(2);
      int mark = (in.read() << 8) | in.read();
      in.reset();
      Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
      return new InputStreamReader(in, charset.newDecoder());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static BadInputException unreadable(Path file, IOException e) {
    String why = e instanceof NoSuchFileException ? "no such file" : "cannot be read (" + e + ")";
    return new BadInputException(file + ": " + why, e);
  }
}
