package dev.orrery.check.history;

import dev.orrery.check.internal.Values;
import dev.orrery.internal.input.TextInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads lines such as {@code INFO jepsen.util - 3 :ok :cas [1 4]}, which Porcupine's tests use. */
final class JepsenLog {
  private static final int LONGEST_HEAD = 200;
  private static final Pattern HEAD =
      Pattern.compile(
          "[^\\n{;]*?\\bjepsen\\.util\\h+-\\h+:?(\\w+)\\h+:(\\w+)\\h+:([\\w-]+)\\h+(?=\\S)");

  private JepsenLog() {}

  static boolean isNext(TextInput input) {
    return HEAD.matcher(input.lookAhead(LONGEST_HEAD)).lookingAt();
  }

  static void read(TextInput input, BiConsumer<Map<?, ?>, Long> ops) {
    EdnInput edn = new EdnInput(input);
    for (input.skipBlanks(); input.peek() >= 0; input.skipBlanks()) {
      long line = input.line();
      input.startRecord(line);
      Matcher head = HEAD.matcher(input.lookAhead(LONGEST_HEAD));
      if (!head.lookingAt()) {
        throw input.error(
            "malformed or cut-off line: expected 'INFO jepsen.util - PROCESS :TYPE :FUNCTION"
                + " VALUE'");
      }
      if (head.group(1).equals("nemesis")) {
        input.readLine();
        continue;
      }
      input.pass(head.end());
      Map<String, @Nullable Object> op = new HashMap<>();
      op.put("process", head.group(1));
      op.put("type", head.group(2));
      op.put("f", head.group(3));
      op.put("value", value(input, edn, head.group(2)));
      // A compare-and-set that fails with an error, and not with its pair, compared nothing.
      if (head.group(2).equals("fail")
          && head.group(3).equals("cas")
          && !(op.get("value") instanceof List)) {
        op.put("type", "info");
      }
      ops.accept(op, line);
    }
  }

  private static @Nullable Object value(TextInput input, EdnInput edn, String type) {
    String start = input.lookAhead(4).strip();
    if (start.equals("n")
        || start.equals("ni")
        || start.startsWith("n\n")
        || start.startsWith("ni\n")) {
      throw input.error("the line is cut off");
    }
    Object value = edn.valueOnLine();
    String rest = input.readLine();
    if (!rest.isBlank() && (type.equals("ok") || type.equals("invoke"))) {
      throw input.error("unexpected text after the value: " + Values.text(rest.strip()));
    }
    return value;
  }
}
