package dev.orrery.internal.util.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Streams JSON, and reports its faults by file and line. */
public final class JsonInput {
  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(TextInput.MAX_DEPTH).build())
              .build());

  private static final ObjectReader TREES =
      MAPPER.readerFor(JsonNode.class).with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  private final TextInput input;
  private final JsonParser parser;
  private final long linesBefore;
  private long line;
  private boolean inArray;
  private ObjectReader trees = TREES;

  public JsonInput(TextInput input) {
    this.input = input;
    line = input.line();
    linesBefore = line - 1;
    try {
      parser = MAPPER.createParser(input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads fractions with every digit that they have, and not as doubles. */
  public JsonInput keepingDecimals() {
    trees =
        TREES
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);
    return this;
  }

  /** The line on which the latest record or token begins. */
  public long line() {
    return line;
  }

  /** The next object of a file that is one array of them, or a sequence; null at its end. */
  public @Nullable ObjectNode nextRecord() {
    // A tree notices a field that is given twice for nothing, where the parser keeps sets of names.
    parser.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    JsonToken token = nextToken();
    while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      inArray = !inArray;
      token = nextToken();
    }
    if (token != null && token != JsonToken.START_OBJECT) {
      throw input.error("expected a JSON object");
    }
    return token == null ? null : (ObjectNode) value();
  }

  /** Moves to the next token, which begins a record; null at the end of the file. */
  public @Nullable JsonToken nextToken() {
    try {
      JsonToken token = parser.nextToken();
      line = linesBefore + Math.max(1, parser.currentTokenLocation().getLineNr());
      input.startRecord(line);
      return token;
    } catch (IOException e) {
      line = linesBefore + parser.currentLocation().getLineNr();
      throw malformed(e);
    }
  }

  /** The name of the field at the current token. */
  public String fieldName() {
    return parser.getParsingContext().getCurrentName();
  }

  /** The whole value that begins at the current token. */
  public JsonNode value() {
    try {
      return trees.readValue(parser);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  private BadInputException malformed(IOException e) {
    String message =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
    if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return input.error(line, "the JSON is cut off by the end of the file");
    } else if (e instanceof StreamConstraintsException && message.contains("nesting")) {
      return input.error(line, "nested deeper than the limit of " + TextInput.MAX_DEPTH);
    }
    long noticed = linesBefore + parser.currentLocation().getLineNr();
    String cause =
        message.replaceAll(
            " \\(for \\w+ starting at .*|, from `.*`|: (enable `|maybe a ).*| for `ObjectNode`.*",
            "");
    return input.error(
        line,
        "malformed or cut-off JSON: " + cause + (noticed > line ? ", at line " + noticed : ""));
  }

  /** Checks the version in the header of one of our formats. */
  public static void requireVersion(TextInput input, ObjectNode header, int version) {
    JsonNode found = header.path("version");
    if (found.asDouble() != version) {
      throw input.error(
          "this is version "
              + (found.isMissingNode() ? "(none)" : found)
              + " of "
              + header.path("format").asText()
              + ", and only version "
              + version
              + " can be read");
    }
  }

  /** Refuses fields that a format lacks, since a misspelt one would otherwise pass for absent. */
  public static void requireOnly(TextInput input, ObjectNode record, Set<String> known) {
    for (Map.Entry<String, JsonNode> field : record.properties()) {
      if (!known.contains(field.getKey())) {
        throw input.error(
            requireNonNull(
                BadInputException.unknown("field", field.getKey(), new TreeSet<>(known))
                    .getMessage()));
      }
    }
  }
}
