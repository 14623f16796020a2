package dev.orrery.examples.raft.ccf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.examples.raft.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One command of a scenario file. Its text holds one character for each byte of the file, so that a
 * payload keeps its bytes.
 *
 * @param place the file and line number
 * @param fields the command's name, and then its arguments
 */
record Line(String place, List<String> fields) {
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_COMMANDS = 5_000;
  private static final String UTF_8_MARK = "\357\273\277";

  /** The commands of a file. */
  static List<Line> allOf(Path file) {
    List<Line> lines = new ArrayList<>();
    int number = 0;
    for (String raw : read(file).lines().toList()) {
      String place = file + ":" + ++number;
      int comment = raw.indexOf('#');
      String text = (comment < 0 ? raw : raw.substring(0, comment)).strip();
      if (text.startsWith("====")) {
        break;
      }
      if (!text.isEmpty()) {
        lines.add(new Line(place, Stream.of(text.split(",", -1)).map(String::strip).toList()));
      }
      if (lines.size() > MOST_COMMANDS) {
        throw new BadInputException(place + ": more than " + MOST_COMMANDS + " commands");
      }
    }
    if (lines.isEmpty()) {
      throw new BadInputException(file + ": there are no commands");
    }
    return lines;
  }

  private static String read(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MOST_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": no such file", e);
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read: " + e.getMessage(), e);
    }
    if (bytes.length > MOST_BYTES) {
      throw new BadInputException(file + ": larger than 1 MiB");
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    if (text.startsWith("\377\376") || text.startsWith("\376\377")) {
      byte[] recoded = new String(bytes, StandardCharsets.UTF_16).getBytes(UTF_8);
      return new String(recoded, StandardCharsets.ISO_8859_1);
    }
    return text.startsWith(UTF_8_MARK) ? text.substring(UTF_8_MARK.length()) : text;
  }

  String command() {
    return fields.getFirst();
  }

  /** The number of arguments. */
  int arguments() {
    return fields.size() - 1;
  }

  /** An argument, counting from 1. */
  String text(int argument) {
    return fields.get(argument);
  }

  Payload payload(int argument) {
    return Payload.of(text(argument).getBytes(StandardCharsets.ISO_8859_1));
  }

  int number(int argument) {
    if (!text(argument).matches("[0-9]{1,9}")) {
      throw error("expected a whole number below a billion, got '" + payload(argument) + "'");
    }
    return Integer.parseInt(text(argument));
  }

  /** The node that an argument names: the file's node 0 is {@code n0}. */
  NodeId node(int argument) {
    if (!text(argument).matches("[A-Za-z0-9_.-]{1,64}")) {
      throw error("expected a node id, got '" + payload(argument) + "'");
    }
    return new NodeId("n" + text(argument));
  }

  /** This line, if it has exactly so many arguments. */
  Line taking(int count) {
    return counted(arguments() == count, "", count);
  }

  /** This line, if it has at least so many arguments. */
  Line takingAtLeast(int count) {
    return counted(arguments() >= count, "at least ", count);
  }

  private Line counted(boolean right, String qualifier, int count) {
    if (!right) {
      throw error(
          "wrong number of fields: %s takes %s%s after its name, got %s"
              .formatted(command(), qualifier, count, arguments()));
    }
    return this;
  }

  BadInputException error(String cause) {
    return new BadInputException(place + ": " + cause);
  }

  /** The command, with any byte that is not printable ASCII in hex. */
  @Override
  public String toString() {
    return Payload.of(String.join(",", fields).getBytes(StandardCharsets.ISO_8859_1)).toString();
  }
}
