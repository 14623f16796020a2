package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * A sealed interface. The name in the text only picks among its members; it never loads a class.
 */
final class SealedForm implements Form {
  private final Class<?> type;
  private final boolean lenient;
  private final Map<String, RecordForm> byName = new HashMap<>();
  private final Map<Class<?>, RecordForm> byClass = new HashMap<>();
  private final Map<String, Object> constants = new HashMap<>();

  SealedForm(Declared declared, Forms forms) {
    this.type = declared.type();
    this.lenient = forms.lenient;
    gather(declared, forms);
  }

  private void gather(Declared parent, Forms forms) {
    for (Class<?> member : parent.type().getPermittedSubclasses()) {
      if (member.isRecord()) {
        RecordForm form = forms.record(parent.member(member));
        byClass.put(member, form);
        add(byName, member.getSimpleName(), form);
      } else if (member.isEnum()) {
        for (Object constant : member.getEnumConstants()) {
          add(constants, Atom.text(constant), constant);
        }
      } else if (member.isInterface() && member.isSealed()) {
        gather(parent.member(member), forms);
      } else {
        throw new IllegalArgumentException(
            member.getName()
                + " cannot be encoded: it is not a record, an enum or a sealed interface");
      }
    }
  }

  private <T> void add(Map<String, T> members, String name, T member) {
    T former = members.put(name, member);
    if (former != null && !former.equals(member)) {
      throw new IllegalArgumentException(type.getName() + " has two members named " + name);
    }
  }

  @Override
  public void write(JsonGenerator out, Object value) throws IOException {
    RecordForm form = byClass.get(value.getClass());
    if (form != null) {
      form.write(out, value);
    } else if (type.isInstance(value)) {
      out.writeString(Atom.text(value));
    } else {
      throw new IllegalArgumentException(value.getClass().getName() + " is no " + type.getName());
    }
  }

  @Override
  public Object read(JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_STRING || in.currentToken() == JsonToken.FIELD_NAME) {
      RecordForm bare = lenient ? byName.get(in.getText()) : null;
      return bare != null ? bare.bare() : known(constants, in.getText(), type);
    }
    Forms.expect(in, JsonToken.START_OBJECT, type);
    return RecordForm.TAG.equals(in.nextFieldName())
        ? member(in).readRest(in)
        : readWithLaterTag(in);
  }

  /**
   * Some other tool has moved the tag from the front, so the fields are set aside until it comes.
   */
  private Object readWithLaterTag(JsonParser in) throws IOException {
    RecordForm member = null;
    try (TokenBuffer fields = new TokenBuffer(in)) {
      fields.writeStartObject();
      for (; in.currentToken() == JsonToken.FIELD_NAME; in.nextToken()) {
        if (member == null && in.currentName().equals(RecordForm.TAG)) {
          member = member(in);
        } else {
          fields.copyCurrentStructure(in);
        }
      }
      fields.writeEndObject();
      if (member == null) {
        throw DecodingException.of("is missing").within("." + RecordForm.TAG);
      }
      return member.read(fields.asParserOnFirstToken());
    }
  }

  private RecordForm member(JsonParser in) throws IOException {
    in.nextToken();
    Forms.expect(in, JsonToken.VALUE_STRING, type);
    return known(byName, in.getText(), type);
  }

  static <T> T known(Map<String, T> members, String name, Class<?> type) {
    T member = members.get(name);
    if (member == null) {
      throw DecodingException.unknown(name, type);
    }
    return member;
  }
}
