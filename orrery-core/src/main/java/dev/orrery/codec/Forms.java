package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.TextInput;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;

/** Finds the form of a type. Every class that reading can instantiate is fixed here, in advance. */
final class Forms {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(TextInput.MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(TextInput.MAX_DEPTH).build())
          .build();

  /** Whatever Jackson makes of a type of the JDK's, such as {@code Object}. Lenient codecs only. */
  private record PlainForm(Class<?> type) implements Form {

    @Override
    public void write(JsonGenerator out, Object value) throws IOException {
      Jackson.MAPPER.writeValue(out, value);
    }

    @Override
    public Object read(JsonParser in) throws IOException {
      try {
        Object value =
            in.currentToken() == JsonToken.FIELD_NAME
                ? in.getText()
                : Jackson.MAPPER.readValue(in, type);
        if (value == null) {
          throw DecodingException.of("is missing");
        }
        return value;
      } catch (MismatchedInputException e) {
        throw DecodingException.wrongType(in, type);
      }
    }
  }

  final boolean lenient;
  private final Map<Declared, RecordForm> records = new HashMap<>();

  private Forms(boolean lenient) {
    this.lenient = lenient;
  }

  static Form of(Declared type, boolean lenient) {
    return new Forms(lenient).find(type, type.type().getSimpleName());
  }

  static String text(Form form, Object value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      form.write(out, value);
    }
    return text.toString();
  }

  Form find(Declared declared, String place) {
    Class<?> type = declared.type();
    Form atom = Atom.of(type, lenient);
    if (atom != null) {
      return atom;
    } else if (type.isRecord()) {
      return record(declared);
    } else if (type.isInterface() && type.isSealed()) {
      return new SealedForm(declared, this);
    }
    Form container = Containers.of(declared, inner -> find(inner, place));
    if (container != null) {
      return container;
    } else if (lenient) {
      return type.getClassLoader() == null || type == JsonNode.class
          ? new PlainForm(type)
          : record(declared);
    }
    throw new IllegalArgumentException(
        place
            + " holds a "
            + type.getName()
            + ", which has no form in JSON; declare it with records, sealed interfaces, enums,"
            + " plain values, arrays, collections or Optional");
  }

  /** A record is registered before its components are looked at, since it may contain itself. */
  RecordForm record(Declared declared) {
    RecordForm form = records.get(declared);
    if (form == null) {
      form = new RecordForm(declared.type(), lenient);
      records.put(declared, form);
      form.learnComponents(declared, this);
    }
    return form;
  }

  static void expect(JsonParser in, JsonToken token, Class<?> type) throws IOException {
    if (in.currentToken() != token) {
      throw DecodingException.wrongType(in, type);
    }
  }
}
