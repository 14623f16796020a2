package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.NodeId;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The form of a value that has no parts. It also has a text, for when it is the key of a map. */
record Atom(Class<?> type, Kind kind, Function<String, Object> parser, boolean lenient)
    implements Form {
  /** How JSON spells it. */
  enum Kind {
    FLAG,
    WHOLE,
    /** JSON has no number for NaN or infinity, so those are strings. */
    FLOATING,
    EXACT,
    TEXT
  }

  private record Spelling(Kind kind, Function<String, Object> parser) {}

  private static final Map<Class<?>, Spelling> KNOWN =
      Map.ofEntries(
          Map.entry(Boolean.class, new Spelling(Kind.FLAG, Atom::flag)),
          Map.entry(Byte.class, new Spelling(Kind.WHOLE, Byte::valueOf)),
          Map.entry(Short.class, new Spelling(Kind.WHOLE, Short::valueOf)),
          Map.entry(Integer.class, new Spelling(Kind.WHOLE, Integer::valueOf)),
          Map.entry(Long.class, new Spelling(Kind.WHOLE, Long::valueOf)),
          Map.entry(
              Float.class, new Spelling(Kind.FLOATING, text -> (float) Double.parseDouble(text))),
          Map.entry(Double.class, new Spelling(Kind.FLOATING, Double::valueOf)),
          Map.entry(BigInteger.class, new Spelling(Kind.EXACT, BigInteger::new)),
          Map.entry(BigDecimal.class, new Spelling(Kind.EXACT, BigDecimal::new)),
          Map.entry(Character.class, new Spelling(Kind.TEXT, Atom::character)),
          Map.entry(String.class, new Spelling(Kind.TEXT, text -> text)),
          Map.entry(NodeId.class, new Spelling(Kind.TEXT, NodeId::new)),
          Map.entry(UUID.class, new Spelling(Kind.TEXT, UUID::fromString)),
          Map.entry(Duration.class, new Spelling(Kind.TEXT, Duration::parse)),
          Map.entry(Instant.class, new Spelling(Kind.TEXT, Instant::parse)),
          Map.entry(
              byte[].class, new Spelling(Kind.TEXT, text -> Base64.getDecoder().decode(text))));

  static @Nullable Atom of(Class<?> type, boolean lenient) {
    if (type.isEnum()) {
      Map<String, Object> constants = new HashMap<>();
      for (Object constant : type.getEnumConstants()) {
        constants.put(text(constant), constant);
      }
      return new Atom(type, Kind.TEXT, name -> SealedForm.known(constants, name, type), lenient);
    }
    Spelling spelling = KNOWN.get(MethodType.methodType(type).wrap().returnType());
    return spelling == null ? null : new Atom(type, spelling.kind, spelling.parser, lenient);
  }

  static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof Enum<?> constant ? constant.name() : value.toString();
  }

  @Override
  public void write(JsonGenerator out, Object value) throws IOException {
    switch (kind) {
      case FLAG -> out.writeBoolean((Boolean) value);
      case WHOLE -> out.writeNumber(((Number) value).longValue());
      case FLOATING -> out.writeNumber(((Number) value).doubleValue());
      case EXACT -> out.writeNumber(value.toString());
      case TEXT -> out.writeString(text(value));
    }
  }

  /** Reads the value at the current token, which may also be the name of a map's field. */
  @Override
  public Object read(JsonParser in) throws IOException {
    if (!accepts(in.currentToken())) {
      throw DecodingException.wrongType(in, type);
    }
    try {
      return parser.apply(in.getText());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw DecodingException.wrongType(in, type);
    }
  }

  private boolean accepts(JsonToken token) {
    if (token == JsonToken.FIELD_NAME
        || (lenient && token.isScalarValue() && token != JsonToken.VALUE_NULL)) {
      return true;
    }
    return switch (kind) {
      case FLAG -> token.isBoolean();
      case WHOLE, EXACT -> token.isNumeric();
      case FLOATING -> token.isNumeric() || token == JsonToken.VALUE_STRING;
      case TEXT -> token == JsonToken.VALUE_STRING;
    };
  }

  private static Object flag(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException();
    }
    return Boolean.valueOf(text);
  }

  private static Object character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException();
    }
    return text.charAt(0);
  }
}
