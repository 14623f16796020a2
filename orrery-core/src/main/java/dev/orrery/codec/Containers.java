package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The forms of collections. Sets and maps are written sorted, so that equal values have one text on
 * every JVM.
 */
final class Containers {
  /** What is made for a declared type: the first of these that is one. */
  private static final List<Supplier<Collection<Object>>> COLLECTIONS =
      List.of(ArrayList::new, LinkedHashSet::new, TreeSet::new, ArrayDeque::new);

  private static final List<Supplier<Map<Object, Object>>> MAPS =
      List.of(LinkedHashMap::new, TreeMap::new);

  private Containers() {}

  static @Nullable Form of(Declared declared, Function<Declared, Form> forms) {
    Class<?> type = declared.type();
    if (type.isArray()) {
      Class<?> element = type.getComponentType();
      return new ArrayForm(element, forms.apply(new Declared(element, List.of())));
    } else if (type == Optional.class && declared.argument(0).type() != Optional.class) {
      return new OptionalForm(forms.apply(declared.argument(0)));
    } else if (Collection.class.isAssignableFrom(type)) {
      Supplier<Collection<Object>> maker = maker(declared, COLLECTIONS);
      return maker == null ? null : new CollectionForm(maker, forms.apply(declared.argument(0)));
    }
    Supplier<Map<Object, Object>> maker =
        Map.class.isAssignableFrom(type) ? maker(declared, MAPS) : null;
    return maker == null
        ? null
        : new MapForm(maker, forms.apply(declared.argument(0)), forms.apply(declared.argument(1)));
  }

  private static <C> @Nullable Supplier<C> maker(Declared declared, List<Supplier<C>> makers) {
    for (Supplier<C> maker : makers) {
      C sample = maker.get();
      if (declared.type().isInstance(sample)) {
        boolean sorts = sample instanceof SortedSet || sample instanceof SortedMap;
        return sorts && !Comparable.class.isAssignableFrom(declared.argument(0).type())
            ? null
            : maker;
      }
    }
    return null;
  }

  private record ArrayForm(Class<?> type, Form element) implements Form {
    @Override
    public void write(JsonGenerator out, Object value) throws IOException {
      out.writeStartArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        element.write(out, present(Array.get(value, i)));
      }
      out.writeEndArray();
    }

    @Override
    public Object read(JsonParser in) throws IOException {
      List<Object> items = readInto(new ArrayList<>(), in, element);
      Object array = Array.newInstance(type, items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, items.get(i));
      }
      return array;
    }
  }

  private record CollectionForm(Supplier<Collection<Object>> maker, Form element) implements Form {
    @Override
    public void write(JsonGenerator out, Object value) throws IOException {
      Collection<?> items = (Collection<?>) value;
      out.writeStartArray();
      for (Object item : items instanceof Set ? sorted(items, element) : items) {
        element.write(out, present(item));
      }
      out.writeEndArray();
    }

    @Override
    public Object read(JsonParser in) throws IOException {
      return readInto(maker.get(), in, element);
    }
  }

  /** An object if its keys are plain values, and otherwise a list of pairs. */
  private record MapForm(Supplier<Map<Object, Object>> maker, Form keys, Form values)
      implements Form {
    @Override
    public void write(JsonGenerator out, Object value) throws IOException {
      Map<?, ?> map = (Map<?, ?>) value;
      if (keys instanceof Atom) {
        SortedMap<String, Object> byName = new TreeMap<>();
        map.forEach((key, item) -> byName.put(Atom.text(present(key)), present(item)));
        out.writeStartObject();
        for (Map.Entry<String, Object> entry : byName.entrySet()) {
          out.writeFieldName(entry.getKey());
          values.write(out, entry.getValue());
        }
        out.writeEndObject();
        return;
      }
      out.writeStartArray();
      for (Object key : sorted(map.keySet(), keys)) {
        out.writeStartArray();
        keys.write(out, key);
        values.write(out, present(map.get(key)));
        out.writeEndArray();
      }
      out.writeEndArray();
    }

    @Override
    public Object read(JsonParser in) throws IOException {
      Map<Object, Object> map = maker.get();
      if (in.currentToken() == JsonToken.START_OBJECT) {
        while (in.nextToken() != JsonToken.END_OBJECT) {
          readEntry(map, in);
        }
        return map;
      }
      Forms.expect(in, JsonToken.START_ARRAY, Map.class);
      while (in.nextToken() != JsonToken.END_ARRAY) {
        Forms.expect(in, JsonToken.START_ARRAY, Map.Entry.class);
        in.nextToken();
        readEntry(map, in);
        if (in.nextToken() != JsonToken.END_ARRAY) {
          throw DecodingException.of("holds something other than pairs");
        }
      }
      return map;
    }

    private void readEntry(Map<Object, Object> map, JsonParser in) throws IOException {
      Object key = keys.read(in);
      in.nextToken();
      try {
        if (map.put(key, values.read(in)) != null) {
          throw DecodingException.of("is given twice");
        }
      } catch (DecodingException e) {
        throw e.within("[" + Text.clip(Text.of(key), 80) + "]");
      }
    }
  }

  private record OptionalForm(Form content) implements Form {
    @Override
    public void write(JsonGenerator out, Object value) throws IOException {
      Optional<?> optional = (Optional<?>) value;
      if (optional.isPresent()) {
        content.write(out, optional.get());
      } else {
        out.writeNull();
      }
    }

    @Override
    public Object read(JsonParser in) throws IOException {
      return in.currentToken() == JsonToken.VALUE_NULL
          ? Optional.empty()
          : Optional.of(content.read(in));
    }
  }

  private static <C extends Collection<Object>> C readInto(C items, JsonParser in, Form element)
      throws IOException {
    Forms.expect(in, JsonToken.START_ARRAY, List.class);
    for (int index = 0; in.nextToken() != JsonToken.END_ARRAY; index++) {
      try {
        items.add(element.read(in));
      } catch (DecodingException e) {
        throw e.within("[" + index + "]");
      }
    }
    return items;
  }

  private static List<Object> sorted(Collection<?> items, Form form) throws IOException {
    List<Map.Entry<String, Object>> texts = new ArrayList<>();
    for (Object item : items) {
      texts.add(Map.entry(Forms.text(form, present(item)), item));
    }
    return texts.stream().sorted(Map.Entry.comparingByKey()).map(Map.Entry::getValue).toList();
  }

  private static Object present(@Nullable Object item) {
    if (item == null) {
      throw new IllegalArgumentException("a collection that holds null cannot be encoded");
    }
    return item;
  }
}
