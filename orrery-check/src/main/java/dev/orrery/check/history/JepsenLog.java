package dev.orrery.check.history;

import dev.orrery.check.history.HistoryFile.Format;
import dev.orrery.check.internal.Values;
import dev.orrery.internal.util.input.TextInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads operations that are written as lines such as {@code 3 :ok :cas [1 4]}: bare, as in Jepsen's
 * {@code history.txt}, or among other messages, as in its {@code jepsen.log} and Porcupine's tests.
 */
final class JepsenLog {
  private static final int LONGEST_HEAD = 300;
  private static final String LOGGER = "(?<logger>.*?\\bjepsen\\.(?:util|print)(?:\\h+-|:)?\\h+)?";
  private static final Pattern OPERATION =
      Pattern.compile(
          LOGGER + "(?<process>\\d+|:?[\\w-]+)\\h+:(?<type>\\w+)\\h+:(?<f>\\S+)\\h+(?=\\S)");
  private static final Pattern START_OF_OPERATION =
      Pattern.compile(LOGGER + "\\d+(\\h+:|\\h*(\\n|$))");
  private static final Pattern MESSAGE =
      Pattern.compile(".*?\\b(TRACE|DEBUG|INFO|WARN|ERROR)\\b.*\\w\\.[\\w-]+:?\\h+\\S");
  private static final Pattern PORCUPINE = Pattern.compile("jepsen\\.util\\h+-");

  private final TextInput input;
  private final EdnInput edn;
  private final ObjLongConsumer<Map<?, ?>> ops;
  private @Nullable Format format;

  /** Whether the latest line ended in free text, such as an error, which may go on in the next. */
  private boolean inText;

  private JepsenLog(TextInput input, ObjLongConsumer<Map<?, ?>> ops) {
    this.input = input;
    this.ops = ops;
    edn = new EdnInput(input);
  }

  /** Whether the next line is an operation or another message of a log. */
  static boolean isNext(TextInput input) {
    String head = input.lookAhead(LONGEST_HEAD).split("[{;]\\s*[:\"]|^[;#({]", 2)[0];
    return OPERATION.matcher(head).lookingAt() || MESSAGE.matcher(head).lookingAt();
  }

  /** Reads all lines, and says which format they have. */
  static Format read(TextInput input, ObjLongConsumer<Map<?, ?>> ops) {
    JepsenLog log = new JepsenLog(input, ops);
    for (input.skipBlanks(); input.peek() >= 0; input.skipBlanks()) {
      input.startRecord(input.line());
      log.readLine();
    }
    if (log.format == null) {
      throw input.error(1, "this is no history: no line of this log is an operation");
    }
    return log.format;
  }

  private void readLine() {
    String start = input.lookAhead(LONGEST_HEAD);
    Matcher head = OPERATION.matcher(start);
    if (head.lookingAt()) {
      readOperation(head);
    } else if (!START_OF_OPERATION.matcher(start).lookingAt()
        && (inText || MESSAGE.matcher(start).lookingAt())) {
      input.readLine();
      inText = true;
    } else {
      throw input.error("malformed or cut-off line: expected 'PROCESS :TYPE :FUNCTION VALUE'");
    }
  }

  private void readOperation(Matcher head) {
    if (format == null) {
      boolean porcupine = PORCUPINE.matcher(String.valueOf(head.group("logger"))).find();
      format = porcupine ? Format.PORCUPINE_LOG : Format.JEPSEN_LOG;
    }
    String process = head.group("process").replace(":", "");
    if (process.equals("nemesis")) {
      input.readLine();
      inText = true;
      return;
    }
    long line = input.line();
    String type = head.group("type");
    input.pass(head.end());
    Object value = value(type);
    // A compare-and-set that fails with an error, and not with its pair, compared nothing.
    boolean timedOut =
        format == Format.PORCUPINE_LOG
            && type.equals("fail")
            && head.group("f").equals("cas")
            && !(value instanceof List);
    Map<String, @Nullable Object> op = new HashMap<>();
    op.put("process", process);
    op.put("type", timedOut ? "info" : type);
    op.put("f", head.group("f"));
    op.put("value", value);
    ops.accept(op, line);
  }

  private @Nullable Object value(String type) {
    if (input.lookAhead(3).matches("(?s)ni?(\n.*)?")) {
      throw input.error("the line is cut off");
    }
    Object value = edn.valueOnLine();
    String rest = input.readLine();
    inText = !rest.isBlank();
    // Jepsen writes an error after a tab, and may give one to an operation that succeeded.
    boolean mayHaveError =
        type.equals("ok")
            ? format == Format.JEPSEN_LOG && rest.startsWith("\t")
            : !type.equals("invoke");
    if (inText && !mayHaveError) {
      throw input.error("unexpected text after the value: " + Values.text(rest.strip()));
    }
    return value;
  }
}
