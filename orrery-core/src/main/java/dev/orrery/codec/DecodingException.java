package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;

/** The input of a {@link Codec} is not a value of the declared type. */
public final class DecodingException extends RuntimeException {
  private static final int LONGEST_QUOTE = 80;

  private final String path;
  private final String problem;
  private final boolean unknownType;

  private DecodingException(String root, String path, String problem, boolean unknownType) {
    super(root + path + " " + problem, null, false, false);
    this.path = path;
    this.problem = problem;
    this.unknownType = unknownType;
  }

  /** Whether the input names a type or constant that was not declared. */
  public boolean isUnknownType() {
    return unknownType;
  }

  /** The message, with another name for the whole value in place of its type's. */
  public String describe(String value) {
    return value + path + " " + problem;
  }

  static DecodingException of(String problem) {
    return new DecodingException("", "", problem, false);
  }

  static DecodingException unknown(String name, Class<?> type) {
    return new DecodingException(
        "", "", "names " + quote(name) + ", which is no " + type.getSimpleName(), true);
  }

  /** The value at the parser's token is of some other type. */
  static DecodingException wrongType(JsonParser in, Class<?> type) throws IOException {
    JsonToken token = in.currentToken();
    String found;
    if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
      found = token == JsonToken.START_OBJECT ? "an object" : "a list";
    } else {
      found =
          token == JsonToken.VALUE_STRING
              ? quote(in.getText())
              : Text.clip(in.getText(), LONGEST_QUOTE);
    }
    return of("should be of type " + type.getSimpleName() + ", but is " + found);
  }

  static String quote(String text) {
    return "'" + Text.escape(Text.clip(text, LONGEST_QUOTE)) + "'";
  }

  /** This fault, seen from the value that holds the faulty one at a place such as {@code .name}. */
  DecodingException within(String place) {
    return new DecodingException("", place + path, problem, unknownType);
  }

  DecodingException named(String root) {
    return new DecodingException(root, path, problem, unknownType);
  }
}
