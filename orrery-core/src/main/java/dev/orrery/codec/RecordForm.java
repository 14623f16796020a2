package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.internal.util.values.Shape;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record as an object, made again by its constructor. A lenient codec reads classes so too. */
final class RecordForm implements Form {
  static final String TAG = "@type";

  /** Where a tool that wraps one value in a variant puts that value. */
  private static final String CONTENT = "@value";

  private record Component(String name, Field field, Form form, boolean nullable) {}

  private final Class<?> type;
  private final String name;
  private final boolean tagged;
  private final boolean lenient;
  private final Constructor<?> constructor;
  private final List<Component> components = new ArrayList<>();

  RecordForm(Class<?> type, boolean lenient) {
    this.type = type;
    this.name = type.getSimpleName();
    this.tagged = Stream.of(type.getInterfaces()).anyMatch(Class::isSealed);
    this.lenient = lenient;
    try {
      this.constructor =
          type.getDeclaredConstructor(
              fields(type).stream().map(Field::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          type.getName() + " has no constructor that takes its fields", e);
    }
    constructor.setAccessible(true);
  }

  void learnComponents(Declared declared, Forms forms) {
    for (Field field : fields(type)) {
      String label = field.getName();
      Form form = forms.find(declared.resolve(field.getGenericType()), name + "." + label);
      field.setAccessible(true);
      components.add(
          new Component(
              label, field, form, isNullable(field.getAnnotatedType()) || isNullable(field)));
    }
  }

  /** A class's own fields, in the order declared. */
  private static List<Field> fields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
        .toList();
  }

  @Override
  public void write(JsonGenerator out, Object value) throws IOException {
    out.writeStartObject();
    if (tagged) {
      out.writeStringField(TAG, name);
    }
    for (Component component : components) {
      Object part = Shape.read(component.field, value);
      out.writeFieldName(component.name);
      if (part != null) {
        component.form.write(out, part);
      } else if (component.nullable) {
        out.writeNull();
      } else {
        throw new IllegalArgumentException(
            name + "." + component.name + " is null; mark it @Nullable if it may be");
      }
    }
    out.writeEndObject();
  }

  @Override
  public Object read(JsonParser in) throws IOException {
    if (lenient && in.currentToken() == JsonToken.START_ARRAY) {
      Reading reading = new Reading();
      for (int index = 0; in.nextToken() != JsonToken.END_ARRAY; index++) {
        reading.take(index, in);
      }
      return reading.construct();
    }
    Forms.expect(in, JsonToken.START_OBJECT, type);
    return readRest(in);
  }

  /** Reads the fields that are still to come of an object that has been opened. */
  Object readRest(JsonParser in) throws IOException {
    Reading reading = new Reading();
    for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
      in.nextToken();
      int index = indexOf(field);
      if (lenient) {
        boolean isContent = field.equals(CONTENT) && components.size() == 1 && !reading.seen[0];
        reading.take(isContent ? 0 : index, in);
      } else if (index < components.size()) {
        reading.take(index, in);
      } else if (!field.equals(TAG)) {
        throw DecodingException.of("has no field " + DecodingException.quote(field));
      } else if (!name.equals(in.getText())) {
        throw DecodingException.unknown(in.getText(), type);
      }
    }
    return reading.construct();
  }

  /** The record that its name alone stands for. */
  Object bare() {
    return new Reading().construct();
  }

  /** The number of components if there is no such one. */
  private int indexOf(String field) {
    int index = 0;
    while (index < components.size() && !components.get(index).name.equals(field)) {
      index++;
    }
    return index;
  }

  private static boolean isNullable(AnnotatedElement element) {
    return Stream.of(element.getAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }

  /** The components of one record, as they are found. */
  private final class Reading {
    final @Nullable Object[] values = new Object[components.size()];
    final boolean[] seen = new boolean[values.length];

    /** Reads one component, or skips the value if there is none with this index. */
    void take(int index, JsonParser in) throws IOException {
      if (index >= values.length) {
        in.skipChildren();
        return;
      }
      Component component = components.get(index);
      try {
        if (seen[index]) {
          throw DecodingException.of("is given twice");
        }
        seen[index] = true;
        boolean isNull = component.nullable && in.currentToken() == JsonToken.VALUE_NULL;
        values[index] = isNull ? null : component.form.read(in);
      } catch (DecodingException e) {
        throw e.within("." + component.name);
      }
    }

    Object construct() {
      for (int i = 0; i < values.length; i++) {
        if (!seen[i]) {
          values[i] = absent(components.get(i));
        }
      }
      try {
        return constructor.newInstance(values);
      } catch (InvocationTargetException e) {
        throw DecodingException.of("is refused: " + e.getCause());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    private @Nullable Object absent(Component component) {
      boolean optional = component.field.getType() == Optional.class;
      if (!lenient || !(optional || component.nullable)) {
        throw DecodingException.of("is missing").within("." + component.name);
      }
      return optional ? Optional.empty() : null;
    }
  }
}
