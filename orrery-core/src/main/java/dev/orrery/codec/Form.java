package dev.orrery.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/** The JSON form of the values of one declared type. */
interface Form {
  void write(JsonGenerator out, Object value) throws IOException;

  /** Reads the value that starts at the current token, and stops on its last token. */
  Object read(JsonParser in) throws IOException;
}
