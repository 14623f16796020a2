package dev.orrery.internal.exec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.trace.Step;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one protocol between a JVM and its workers. A message is a record of a sealed interface, and
 * crosses as one line: the record's name, a space, and its JSON. Both ends are the same program, so
 * nothing here is a stored format.
 */
public final class WorkerMessages {
  /** From the parent: end the work on the last request early, and answer it. */
  static final String STOP = "stop";

  /** Ends a worker's line. One without it was cut off by the JVM's death. */
  static final String END = ";\n";

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  private interface NamingItsClass {}

  private static final ObjectMapper MAPPER =
      Jackson.MAPPER
          .copyWith(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          // Left out, a null stays one. Written, it would come back as JSON's null.
          .setDefaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .addMixIn(Step.class, NamingItsClass.class);

  /** The records of each type by name. A campaign's worker sends two messages for every run. */
  private static final ClassValue<Map<String, Class<?>>> KINDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> type) {
          Class<?>[] kinds =
              type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[] {type};
          return Stream.of(kinds).collect(Collectors.toMap(Class::getSimpleName, kind -> kind));
        }
      };

  private WorkerMessages() {}

  /** A message as one line, without an ending. */
  public static String encode(Record message) {
    try {
      return message.getClass().getSimpleName() + " " + MAPPER.writeValueAsString(message);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The message in a line.
   *
   * @param type its record, or a sealed interface that permits it
   */
  public static <T> T decode(String line, Class<T> type) {
    int space = line.indexOf(' ');
    String name = line.substring(0, space);
    Class<?> kind = KINDS.get(type).get(name);
    if (kind == null) {
      throw new IllegalArgumentException(name + " is no " + type.getName());
    }
    try {
      return type.cast(MAPPER.readValue(line.substring(space + 1), kind));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
