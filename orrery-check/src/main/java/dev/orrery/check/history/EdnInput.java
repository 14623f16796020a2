package dev.orrery.check.history;

import dev.orrery.internal.input.TextInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import us.bpsm.edn.EdnException;
import us.bpsm.edn.Keyword;
import us.bpsm.edn.Symbol;
import us.bpsm.edn.Tag;
import us.bpsm.edn.parser.Parseable;
import us.bpsm.edn.parser.Scanner;
import us.bpsm.edn.parser.Scanners;
import us.bpsm.edn.parser.Token;

/**
 * Streams EDN as lists, sets, maps, text and numbers. Keywords and symbols become text, and tags
 * are dropped, as in Jepsen's own JSON. Values are built from the library's tokens, since its
 * parser neither streams a vector nor limits depth.
 */
final class EdnInput {
  private static final int MOST_DIGITS = 18;

  private final TextInput input;
  private final Scanner scanner = Scanners.newScanner();
  private final Parseable characters;

  /** Closes the vector or list that holds the records, if we are inside one. */
  private @Nullable Token closer;

  private long line;

  EdnInput(TextInput input) {
    this.input = input;
    characters =
        new Parseable() {
          @Override
          public int read() {
            return input.read();
          }

          @Override
          public void unread(int character) {
            if (character != END_OF_INPUT) {
              input.unread();
            }
          }

          @Override
          public void close() {}
        };
  }

  /** The line on which the latest record begins. */
  long line() {
    return line;
  }

  /** The next map of a vector, a list or a bare sequence of them; null at the end. */
  @Nullable Map<?, ?> nextRecord() {
    while (true) {
      skipToRecord();
      Object token = nextToken();
      if (token == Token.END_OF_INPUT && closer == null) {
        return null;
      } else if (token.equals(closer)) {
        closer = null;
      } else if (closer == null && (token == Token.BEGIN_VECTOR || token == Token.BEGIN_LIST)) {
        closer = token == Token.BEGIN_VECTOR ? Token.END_VECTOR : Token.END_LIST;
      } else if (token == Token.DISCARD) {
        value(nextToken(), 1);
      } else if (value(token, 1) instanceof Map<?, ?> record) {
        return record;
      } else {
        throw input.error("expected a map that describes an operation");
      }
    }
  }

  private void skipToRecord() {
    input.skipBlanks();
    while (input.peek() == ';' || input.peek() == ',') {
      if (input.read() == ';') {
        input.readLine();
      }
      input.skipBlanks();
    }
    line = input.peek() < 0 ? Math.max(line, 1) : input.line();
    input.startRecord(line);
  }

  /** The one value on the rest of a line. */
  @Nullable Object valueOnLine() {
    long start = input.line();
    Object value = value(nextToken(), 1);
    if (input.line() != start) {
      throw input.error("the line is cut off");
    }
    return value;
  }

  private Object nextToken() {
    while (input.peek() == ' ' || input.peek() == ',') {
      input.read();
    }
    String word = input.peekWord();
    Object common = word.isEmpty() ? null : commonToken(word);
    if (common != null) {
      input.pass(word.length());
      return common;
    }
    if (input.peek() == '0' && input.lookAhead(2).equals("0x")) {
      return address();
    }
    try {
      return scanner.nextToken(characters);
    } catch (EdnException | IllegalArgumentException e) {
      throw input.error("malformed or cut-off EDN: " + e.getMessage());
    }
  }

  /**
   * Plain keywords and numbers are most of a history, and the library's scanner is slow on them.
   */
  private static @Nullable Object commonToken(String word) {
    if (word.charAt(0) == ':') {
      return word.length() > 1 ? word.substring(1) : null;
    }
    long number = 0;
    for (int i = 0; i < word.length(); i++) {
      int digit = word.charAt(i) - '0';
      if (digit < 0 || digit > 9 || i == MOST_DIGITS) {
        return word.equals("nil") ? Token.NIL : null;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  /** Clojure prints an object's address, which is not EDN, inside {@code #object[...]}. */
  private String address() {
    StringBuilder text = new StringBuilder();
    while (Character.isLetterOrDigit(input.peek())) {
      text.append((char) input.read());
    }
    return text.toString();
  }

  private @Nullable Object value(Object token, int depth) {
    if (depth > TextInput.MAX_DEPTH) {
      throw input.error("nested deeper than the limit of " + TextInput.MAX_DEPTH);
    } else if (token instanceof Keyword keyword) {
      return keyword.getPrefix().isEmpty()
          ? keyword.getName()
          : keyword.getPrefix() + "/" + keyword.getName();
    } else if (token instanceof Symbol || token instanceof Character) {
      return token.toString();
    } else if (token instanceof Tag) {
      return value(nextToken(), depth + 1);
    } else if (token instanceof Token punctuation) {
      return compound(punctuation, depth);
    }
    return token;
  }

  private @Nullable Object compound(Token token, int depth) {
    return switch (token) {
      case NIL -> null;
      case BEGIN_LIST -> items(Token.END_LIST, depth);
      case BEGIN_VECTOR -> items(Token.END_VECTOR, depth);
      case BEGIN_SET -> new LinkedHashSet<@Nullable Object>(items(Token.END_MAP_OR_SET, depth));
      case BEGIN_MAP -> map(items(Token.END_MAP_OR_SET, depth));
      case DISCARD, DEFAULT_NAMESPACE_FOLLOWS -> {
        value(nextToken(), depth + 1);
        yield value(nextToken(), depth + 1);
      }
      case END_OF_INPUT -> throw input.error("the EDN is cut off by the end of the file");
      case END_LIST, END_VECTOR, END_MAP_OR_SET ->
          throw input.error(
              "malformed or cut-off EDN: a bracket at line " + input.line() + " does not match");
    };
  }

  private List<@Nullable Object> items(Token end, int depth) {
    List<@Nullable Object> items = new ArrayList<>();
    for (Object token = nextToken(); !token.equals(end); token = nextToken()) {
      if (token == Token.DISCARD) {
        value(nextToken(), depth + 1);
      } else {
        items.add(value(token, depth + 1));
      }
    }
    return items;
  }

  private Map<@Nullable Object, @Nullable Object> map(List<@Nullable Object> items) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i + 1 < items.size(); i += 2) {
      map.put(items.get(i), items.get(i + 1));
    }
    if (2 * map.size() != items.size()) {
      throw input.error("a map has a key twice, or a key without a value");
    }
    return map;
  }
}
