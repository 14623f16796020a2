package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns the values of one declared type into JSON and back, spelt as traces spell them. It is
 * derived from the type, which may be made of records, sealed interfaces, enums, primitives,
 * strings, big numbers, {@code UUID}, {@code Duration}, {@code Instant}, {@code NodeId}, arrays,
 * {@code Optional}, and the JDK's lists, deques, sets and maps. A component may be null only if it
 * is annotated {@code @Nullable}. Collections are read as new ones that can be modified, and sorted
 * ones in their natural order.
 *
 * <p>Decoding makes instances of those declared classes alone, whatever the text says. A codec is
 * immutable, and costly enough to make that it belongs in a constant.
 *
 * @param <T> the type
 */
public final class Codec<T> {
  private static final ClassValue<Codec<?>> LENIENT =
      new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
          return new Codec<>(new Declared(type, List.of()), true);
        }
      };

  private interface Source {
    JsonParser open() throws IOException;
  }

  private final Declared type;
  private final Form form;

  private Codec(Declared type, boolean lenient) {
    this.type = type;
    this.form = Forms.of(type, lenient);
  }

  /**
   * The codec of a type that has no type parameters.
   *
   * @throws IllegalArgumentException if some part of it cannot be encoded, naming that part
   */
  public static <T> Codec<T> of(Class<T> type) {
    return new Codec<>(new Declared(type, List.of()), false);
  }

  /** The codec of a generic type, given those of its type arguments in order. */
  public static <T> Codec<T> generic(Class<? super T> type, Codec<?>... arguments) {
    return new Codec<>(
        new Declared(type, Stream.of(arguments).map(codec -> codec.type).toList()), false);
  }

  /**
   * A codec for what other tools wrote. It skips fields that the type lacks, and lets optional and
   * nullable ones be absent. It takes a list for a record's components in order, a bare name for a
   * member that has none, and a number for text or the reverse. Where the type says {@code Object}
   * it gives plain lists, maps and numbers. It also makes a class that is no record, by the
   * constructor that takes its fields.
   */
  @SuppressWarnings("unchecked") // each is stored under its own type
  public static <T> Codec<T> lenient(Class<T> type) {
    return (Codec<T>) LENIENT.get(type);
  }

  /**
   * A value as one line of JSON. Equal values have equal texts.
   *
   * @throws IllegalArgumentException if it holds a null that its type does not allow
   */
  public String encode(T value) {
    try {
      return Forms.text(form, value);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Writes a value in UTF-8, and closes the stream. */
  public void encode(T value, OutputStream stream) {
    try (JsonGenerator out = Forms.JSON.createGenerator(stream)) {
      form.write(out, value);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Reads a value, or throws a {@link DecodingException}. */
  public T decode(String text) {
    return read(() -> Forms.JSON.createParser(text));
  }

  /** Reads a value from UTF-8, or throws a {@link DecodingException}. */
  public T decode(byte[] bytes) {
    return read(() -> Forms.JSON.createParser(bytes));
  }

  /** Reads a value as traces and event logs hold it, or throws a {@link DecodingException}. */
  public T decode(JsonNode json) {
    return read(json::traverse);
  }

  @SuppressWarnings("unchecked") // the form was derived from T
  private T read(Source source) {
    try (JsonParser in = source.open()) {
      if (in.nextToken() == null || in.currentToken() == JsonToken.NOT_AVAILABLE) {
        throw DecodingException.of("is missing");
      }
      Object value = form.read(in);
      if (in.nextToken() != null) {
        throw DecodingException.of("is followed by something more");
      }
      return (T) value;
    } catch (DecodingException e) {
      throw e.named(name());
    } catch (IOException e) {
      String cause =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
      throw DecodingException.of("cannot be read: " + cause).named(name());
    }
  }

  private String name() {
    return type.type().getSimpleName();
  }

  private IllegalArgumentException unwritable(IOException cause) {
    return new IllegalArgumentException(
        "this " + name() + " cannot be encoded: " + cause.getMessage(), cause);
  }
}
