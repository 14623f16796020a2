package dev.orrery.internal.util.input;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * The one JSON mapper. What a format needs beyond it goes into a reader or a writer made from it,
 * or into annotations; the mapper itself is never configured again.
 */
public final class Jackson {
  /**
   * It maps the components of records and the fields that are not private, and no method such as
   * {@code isEmpty}. It refuses null as an element of a collection.
   */
  public static final ObjectMapper MAPPER = create();

  /** Reads a whole text as one value, and refuses anything after that. */
  public static final ObjectReader WHOLE =
      MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Reads records that Orrery wrote itself, and so refuses one that lacks a component. */
  public static final ObjectReader COMPLETE =
      WHOLE.with(
          DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
          DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

  private Jackson() {}

  private static ObjectMapper create() {
    ObjectMapper mapper =
        new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .setVisibility(PropertyAccessor.FIELD, Visibility.NON_PRIVATE)
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));
    // Some of these are fields, which no constructor checks.
    for (Class<?> type : List.of(SortedMap.class, SortedSet.class)) {
      mapper.configOverride(type).setSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));
    }
    return mapper;
  }
}
