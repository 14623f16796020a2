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

/** The one reader of JSON Lines. It streams, and reports faults by file and line. */
public final class JsonInput {
  /** Enough of a file to hold the name of its format. */
  private static final int SNIFFED = 256;

  private static final ObjectReader TREES =
      Jackson.MAPPER
          .readerFor(JsonNode.class)
          .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  private final TextInput input;
  private final JsonParser parser;
  private final int mostDepth;
  private final long linesBefore;
  private long line;
  private boolean inArray;
  private ObjectReader trees = TREES;

  public JsonInput(TextInput input) {
    this(input, TextInput.MAX_DEPTH);
  }

  /** A reader of values that may be nested so deep. */
  public JsonInput(TextInput input, int mostDepth) {
    this.input = input;
    this.mostDepth = mostDepth;
    line = input.line();
    linesBefore = line - 1;
    try {
      parser =
          JsonFactory.builder()
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(mostDepth).build())
              .build()
              .createParser(input);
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

  /** The first record, which must be a header of this format, in a version that can be read. */
  public ObjectNode header(JsonFormat format) {
    boolean seemsRight = input.lookAhead(SNIFFED).contains(format.name());
    ObjectNode header = null;
    try {
      header = nextRecord();
    } catch (BadInputException e) {
      // What is wrong with the syntax of a foreign file is of no use to anybody.
      if (seemsRight) {
        throw e;
      }
    }
    if (header == null || !format.isNamedBy(header)) {
      throw input.error(
          line,
          "this is not %s, which starts with {\"format\":\"%s\""
              .formatted(format.noun(), format.name()));
    }
    format.requireVersion(input, header);
    return header;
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
      return input.error(line, "nested deeper than the limit of " + mostDepth);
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
