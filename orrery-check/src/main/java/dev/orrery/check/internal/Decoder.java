package dev.orrery.check.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes records from JSON: the inverse of how a trace writes them. It finds the members of sealed
 * interfaces itself, and needs no annotations but {@link Nullable} on what may be absent.
 */
public final class Decoder {
  private static final ObjectMapper SCALARS = new ObjectMapper();
  private static final Set<Class<?>> WHOLE =
      Set.of(
          int.class,
          long.class,
          short.class,
          byte.class,
          Integer.class,
          Long.class,
          Short.class,
          Byte.class,
          BigInteger.class);

  private Decoder() {}

  /**
   * The value of a type that some JSON describes. Fields that the type lacks are ignored.
   *
   * @param place what errors call the value
   */
  public static <T> T decode(JsonNode json, Class<T> type, String place) {
    @SuppressWarnings("unchecked") // Class.cast would refuse a box for a primitive type
    T value = (T) required(json, type, place);
    return value;
  }

  private static Object required(JsonNode json, Type type, String place) {
    Class<?> raw = raw(type);
    if (raw == Optional.class) {
      return isAbsent(json)
          ? Optional.empty()
          : Optional.of(required(json, argument(type, 0), place));
    } else if (isAbsent(json) && raw != JsonNode.class) {
      throw new BadInputException(place + " is missing");
    }
    try {
      return present(json, type, raw, place);
    } catch (IllegalArgumentException | java.time.DateTimeException e) {
      throw wrong(json, raw, place);
    }
  }

  private static Object present(JsonNode json, Type type, Class<?> raw, String place) {
    if (raw == NodeId.class || raw == Duration.class || raw == Instant.class) {
      String text = decode(json, String.class, place);
      return raw == NodeId.class
          ? new NodeId(text)
          : raw == Duration.class ? Duration.parse(text) : Instant.parse(text);
    } else if (Collection.class.isAssignableFrom(raw)) {
      return collection(json, type, raw, place);
    } else if (Map.class.isAssignableFrom(raw)) {
      return map(json, type, raw, place);
    } else if (raw.isEnum()
        || raw.isArray()
        || raw.getClassLoader() == null
        || raw == JsonNode.class) {
      if (WHOLE.contains(raw) && json.isNumber() && !json.canConvertToExactIntegral()) {
        throw wrong(json, raw, place);
      }
      return SCALARS.convertValue(json, raw);
    } else if (raw.isSealed()) {
      return required(
          json,
          member(raw, json.isTextual() ? json.asText() : json.path("@type").asText(), place),
          place);
    }
    return construct(json, raw, place);
  }

  private static boolean isAbsent(JsonNode json) {
    return json.isNull() || json.isMissingNode();
  }

  private static Object collection(JsonNode json, Type type, Class<?> raw, String place) {
    if (!json.isArray()) {
      throw wrong(json, raw, place);
    }
    Collection<Object> items =
        SortedSet.class.isAssignableFrom(raw)
            ? new TreeSet<>()
            : Set.class.isAssignableFrom(raw) ? new LinkedHashSet<>() : new ArrayList<>();
    for (int i = 0; i < json.size(); i++) {
      items.add(required(json.get(i), argument(type, 0), place + "[" + i + "]"));
    }
    return items;
  }

  /** A map is an object, or a list of pairs. */
  private static Object map(JsonNode json, Type type, Class<?> raw, String place) {
    if (!json.isContainerNode()) {
      throw wrong(json, raw, place);
    }
    Map<Object, Object> map =
        SortedMap.class.isAssignableFrom(raw) ? new TreeMap<>() : new LinkedHashMap<>();
    BiConsumer<JsonNode, JsonNode> put =
        (key, value) ->
            map.put(
                required(key, argument(type, 0), "a key of " + place),
                required(value, argument(type, 1), place + "[" + key + "]"));
    if (json.isArray()) {
      json.forEach(pair -> put.accept(pair.path(0), pair.path(1)));
    } else {
      json.properties()
          .forEach(
              field ->
                  put.accept(JsonNodeFactory.instance.textNode(field.getKey()), field.getValue()));
    }
    return map;
  }

  private static Class<?> member(Class<?> sealed, String name, String place) {
    Map<String, Class<?>> members = new TreeMap<>();
    Deque<Class<?>> open = new ArrayDeque<>(List.of(sealed));
    while (!open.isEmpty()) {
      Class<?> type = open.pop();
      if (type.isSealed()) {
        open.addAll(List.of(type.getPermittedSubclasses()));
      } else {
        members.put(type.getSimpleName(), type);
      }
    }
    Class<?> member = members.get(name);
    if (member == null) {
      throw BadInputException.unknown("@type of " + place, name, members.keySet());
    }
    return member;
  }

  /** Calls the constructor that takes every field. An array gives the fields by position. */
  private static Object construct(JsonNode json, Class<?> type, String place) {
    List<Field> fields = fields(type);
    if (!json.isContainerNode() && !fields.isEmpty()) {
      throw wrong(json, type, place);
    }
    @Nullable Object[] arguments = new Object[fields.size()];
    for (int i = 0; i < arguments.length; i++) {
      Field field = fields.get(i);
      JsonNode value = json.isArray() ? json.path(i) : json.path(field.getName());
      if (isAbsent(value) && fields.size() == 1 && json.has("@value")) {
        value = json.get("@value");
      }
      boolean omitted =
          isAbsent(value) && field.getAnnotatedType().isAnnotationPresent(Nullable.class);
      arguments[i] =
          omitted ? null : required(value, field.getGenericType(), place + "." + field.getName());
    }
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw new BadInputException(place + " is refused: " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new BadInputException(
          place
              + " cannot be read: "
              + type.getName()
              + " has no constructor that takes its fields",
          e);
    }
  }

  /** A class's own fields, in the order declared. */
  public static List<Field> fields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(f -> !Modifier.isStatic(f.getModifiers()) && !f.isSynthetic())
        .toList();
  }

  private static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType generic) {
      return raw(generic.getRawType());
    } else if (type instanceof WildcardType wildcard) {
      return raw(wildcard.getUpperBounds()[0]);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  private static BadInputException wrong(JsonNode json, Class<?> type, String place) {
    return new BadInputException(
        place
            + " should be of type "
            + type.getSimpleName()
            + ", but is "
            + Texts.shortened(json.toString()));
  }
}
