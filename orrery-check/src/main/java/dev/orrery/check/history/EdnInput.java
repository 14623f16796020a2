package dev.orrery.check.history;

import dev.orrery.internal.util.input.TextInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A streaming reader of what Clojure prints. That is wider than EDN, and libraries for EDN refuse
 * it: it has ratios, patterns, vars, and names of any shape. Tags are dropped.
 */
final class EdnInput {
  private static final int NONE = -2;

  private final TextInput input;
  private final EdnAtoms atoms;

  /** Closes the vector or list that holds the records, if we are inside one. */
  private int closer = NONE;

  /** The items read so far of all the collections that are open. */
  private final List<@Nullable Object> unfinished = new ArrayList<>();

  private long line;

  EdnInput(TextInput input) {
    this.input = input;
    atoms = new EdnAtoms(input);
  }

  /** The line on which the latest record begins. */
  long line() {
    return line;
  }

  /** The next map of a vector, a list or a bare sequence of them, by name; null at the end. */
  @Nullable Map<String, @Nullable Object> nextRecord() {
    while (true) {
      int next = skipToRecord();
      if (next < 0 && closer == NONE) {
        return null;
      } else if (next == closer) {
        input.read();
        closer = NONE;
      } else if (closer == NONE && (next == '[' || next == '(')) {
        closer = input.read() == '[' ? ']' : ')';
      } else if (!discards(1)) {
        return fields(value(1));
      }
    }
  }

  private Map<String, @Nullable Object> fields(@Nullable Object record) {
    if (!(record instanceof Map<?, ?> map)) {
      throw input.error(
          record instanceof Edn.BrokenMap
              ? Edn.BrokenMap.CAUSE
              : "expected a map that describes an operation");
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    map.forEach((key, value) -> fields.put(Edn.name(key), value));
    if (fields.size() < map.size()) {
      throw input.error(Edn.BrokenMap.CAUSE);
    }
    return fields;
  }

  private int skipToRecord() {
    input.skipBlanks();
    while (input.peek() == ';' || input.peek() == ',') {
      if (input.read() == ';') {
        input.readLine();
      }
      input.skipBlanks();
    }
    line = input.peek() < 0 ? Math.max(line, 1) : input.line();
    input.startRecord(line);
    return input.peek();
  }

  /** The one value on the rest of a line. */
  @Nullable Object valueOnLine() {
    long start = input.line();
    Object value = value(1);
    if (input.line() != start) {
      throw input.error("the line is cut off");
    }
    return value;
  }

  /** Skips white space, comments and discarded values, and gives the character that follows. */
  private int skip(int depth) {
    while (true) {
      int next = input.peek();
      if (next == ' ' || next == ',' || Character.isWhitespace(next)) {
        input.read();
      } else if (next == ';') {
        while (input.peek() >= 0 && input.peek() != '\n') {
          input.read();
        }
      } else if (next != '#' || !discards(depth)) {
        return next;
      }
    }
  }

  private boolean discards(int depth) {
    if (input.peek() != '#' || !input.lookAhead(2).equals("#_")) {
      return false;
    }
    input.pass(2);
    value(depth + 1);
    return true;
  }

  private @Nullable Object value(int depth) {
    if (depth > TextInput.MAX_DEPTH) {
      throw input.error("nested deeper than the limit of " + TextInput.MAX_DEPTH);
    }
    skip(depth);
    return switch (atoms.next()) {
      case '[' -> items(']', depth);
      case '(' -> items(')', depth);
      case '{' -> map(items('}', depth), "");
      case '"' -> atoms.string();
      case '\\' -> atoms.character();
      case '#' -> dispatch(depth);
      case '^' -> {
        value(depth + 1);
        yield value(depth + 1);
      }
      case ']', ')', '}' ->
          throw input.error(
              "malformed or cut-off EDN: a bracket at line " + input.line() + " does not match");
      default -> {
        input.unread();
        yield atoms.bare();
      }
    };
  }

  /** What follows a {@code #}. */
  private @Nullable Object dispatch(int depth) {
    return switch (atoms.next()) {
      case '{' -> new LinkedHashSet<@Nullable Object>(items('}', depth));
      case '"' -> atoms.pattern();
      case '<' -> atoms.unreadable();
      case '\'' -> new Edn.Literal("#'" + atoms.word());
      case '#' -> new Edn.Literal("##" + atoms.word());
      case ':' -> namespacedMap(atoms.word(), depth);
      default -> {
        atoms.word();
        yield value(depth + 1);
      }
    };
  }

  private Object namespacedMap(String namespace, int depth) {
    skip(depth);
    if (atoms.next() != '{') {
      throw input.error("malformed EDN: no map follows #:" + namespace);
    }
    return map(items('}', depth), namespace + "/");
  }

  private List<@Nullable Object> items(char end, int depth) {
    int first = unfinished.size();
    while (skip(depth) != end) {
      Object item = value(depth + 1);
      unfinished.add(item);
    }
    input.read();
    @Nullable Object[] items = new Object[unfinished.size() - first];
    for (int i = items.length - 1; i >= 0; i--) {
      items[i] = unfinished.remove(first + i);
    }
    return new Edn.Items(items);
  }

  private static Object map(List<@Nullable Object> items, String namespace) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i + 1 < items.size(); i += 2) {
      Object key = items.get(i);
      if (!namespace.isEmpty() && key instanceof Edn.Name name && !name.name().contains("/")) {
        key = new Edn.Name(name.prefix(), namespace + name.name());
      }
      map.put(key, items.get(i + 1));
    }
    return 2 * map.size() == items.size() ? map : new Edn.BrokenMap();
  }
}
