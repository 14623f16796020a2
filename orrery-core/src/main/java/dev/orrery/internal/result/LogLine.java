package dev.orrery.internal.result;

import dev.orrery.trace.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line that a host printed, with what can be told of it without knowing its logger.
 *
 * @param host empty for the line that says how many were left out
 * @param level that of the line before it, for one of a stack trace
 * @param isFrame whether it is one of the frames of a stack trace
 */
public record LogLine(String host, String text, Level level, boolean isFrame) {
  /** The levels that loggers have in common. */
  public enum Level {
    DEBUG,
    INFO,
    /** The line names no level, as when a program prints it directly. */
    PLAIN,
    WARN,
    ERROR
  }

  /** A level is looked for only among the time, the thread and the like that come before it. */
  private static final int LONGEST_PREFIX = 120;

  private static final Pattern LEVEL =
      Pattern.compile(
          "\\b(?:(TRACE|DEBUG|FINE[RST]*)|(INFO|LOG|NOTICE)|(WARN(?:ING)?)|(ERROR|SEVERE|FATAL|PANIC))\\b"
              + "|level\"?[:=]\"?(?:(debug)|(info)|(warn)|(error|fatal|panic))");
  private static final Pattern FRAME =
      Pattern.compile("\\s+(at \\S+\\(.*|\\.\\.\\. \\d+ (more|common frames omitted))");
  private static final Pattern THROWN =
      Pattern.compile("Exception in thread |Caused by: |[\\w$][\\w$.]*(Exception|Error)(:|$)");
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]*m");

  /** The lines that were printed in a step. */
  public static List<LogLine> of(Entry entry) {
    List<LogLine> lines = new ArrayList<>();
    for (Note note : Note.of(entry)) {
      if (note instanceof Note.Output output) {
        String text = COLOUR.matcher(output.line()).replaceAll("");
        boolean isFrame = FRAME.matcher(text).matches();
        Level before = lines.isEmpty() ? Level.PLAIN : lines.get(lines.size() - 1).level;
        Level level =
            isFrame
                ? before
                : !THROWN.matcher(text).lookingAt()
                    ? levelOf(text)
                    : before == Level.PLAIN ? Level.ERROR : before;
        lines.add(new LogLine(output.host(), text, level, isFrame));
      }
    }
    return lines;
  }

  private static Level levelOf(String text) {
    Matcher found = level(text);
    if (found.find()) {
      List<Level> levels = List.of(Level.DEBUG, Level.INFO, Level.WARN, Level.ERROR);
      for (int group = 1; group <= found.groupCount(); group++) {
        if (found.group(group) != null) {
          return levels.get((group - 1) % levels.size());
        }
      }
    }
    return Level.PLAIN;
  }

  private static Matcher level(String text) {
    return LEVEL.matcher(text).region(0, Math.min(text.length(), LONGEST_PREFIX));
  }

  /** The line from its level on, without the time and the thread, and with single spaces. */
  public String gist() {
    Matcher found = level(text);
    boolean hasPrefix =
        found.find()
            && Character.isUpperCase(text.charAt(found.start()))
            && found.end() < text.length() - 1
            && !Character.isLetter(text.charAt(0));
    return (hasPrefix ? text.substring(found.start()) : text)
        .replaceAll("[\\s\\p{Cc}]+", " ")
        .strip();
  }
}
