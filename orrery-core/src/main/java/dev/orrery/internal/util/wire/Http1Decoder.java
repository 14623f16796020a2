package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** HTTP/1.0 and 1.1, as in {@code POST /charge "order 2"} and {@code 200 OK}. */
final class Http1Decoder implements Decoder {
  private static final SignificanceRules RULES =
      new SignificanceRules("100 ", "(5\\d\\d|408|409|429)\\b");

  private static final Pattern REQUEST = Pattern.compile("([A-Z]+) (\\S+) HTTP/1\\.[01]");
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] ((\\d{3}).*)");

  private static final int LONGEST_HEADER = 40;

  /** Those that libraries add to every message, and those that hold secrets. */
  private static final Pattern USUAL_HEADER =
      Pattern.compile(
          ":.*|accept.*|content-.*|grpc-.*|x-content-type-options|x-frame-options|x-xss-protection"
              + "|host|date|server|user-agent|connection|keep-alive|upgrade|http2-settings|te|vary"
              + "|transfer-encoding|cache-control|pragma|expires|.*authorization|.*cookie");

  /** The methods of the requests that have no answer yet. */
  private final Deque<String> methods = new ArrayDeque<>();

  private boolean bodyRunsToTheEnd;
  private @Nullable Decoder upgraded;

  @Override
  public Significance significance(String words) {
    return RULES.of(words);
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    if (upgraded != null) {
      return upgraded.read(bytes, fromClient);
    } else if (!fromClient && bodyRunsToTheEnd) {
      return Bytes.show(Bytes.take(bytes, bytes.remaining()));
    }
    return fromClient ? request(bytes) : response(bytes);
  }

  private String request(ByteBuffer bytes) {
    Bytes.expect(Character.isUpperCase(Bytes.peek(bytes)));
    Matcher start = REQUEST.matcher(Bytes.line(bytes));
    Bytes.expect(start.matches());
    Map<String, String> headers = headers(bytes);
    String body = body(bytes, headers);
    methods.add(start.group(1));
    return start.group(1) + " " + start.group(2) + unusual(headers) + body;
  }

  private String response(ByteBuffer bytes) {
    Matcher start = STATUS.matcher(Bytes.line(bytes));
    Bytes.expect(start.matches());
    int status = Integer.parseInt(start.group(2));
    Map<String, String> headers = headers(bytes);
    if (status == 101) {
      upgraded = "h2c".equals(headers.get("upgrade")) ? new Http2Decoder() : Http1Decoder::unknown;
    }
    boolean bare = status < 200 || status == 204 || status == 304 || "HEAD".equals(methods.peek());
    String body = bare ? "" : body(bytes, headers);
    bodyRunsToTheEnd = !bare && !headers.containsKey("content-length") && !isChunked(headers);
    if (status >= 200) {
      methods.poll();
    }
    return start.group(1).strip() + unusual(headers) + body;
  }

  /** The headers that an application has added, after a space; empty if there are none. */
  static String unusual(Map<String, String> headers) {
    List<String> shown =
        headers.entrySet().stream()
            .filter(header -> !USUAL_HEADER.matcher(header.getKey()).matches())
            .map(
                header -> header.getKey() + ": " + Bytes.oneLine(header.getValue(), LONGEST_HEADER))
            .sorted()
            .toList();
    return shown.isEmpty() ? "" : " [" + Bytes.some(shown, ", ") + "]";
  }

  private static String unknown(ByteBuffer bytes, boolean fromClient) {
    throw new IllegalArgumentException("the connection has gone over to another protocol");
  }

  private static Map<String, String> headers(ByteBuffer bytes) {
    Map<String, String> headers = new HashMap<>();
    for (String line = Bytes.line(bytes); !line.isEmpty(); line = Bytes.line(bytes)) {
      String[] parts = line.split(":", 2);
      Bytes.expect(parts.length == 2);
      headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1].strip());
    }
    return headers;
  }

  private static boolean isChunked(Map<String, String> headers) {
    return headers
        .getOrDefault("transfer-encoding", "")
        .toLowerCase(Locale.ROOT)
        .endsWith("chunked");
  }

  private static String body(ByteBuffer bytes, Map<String, String> headers) {
    ByteBuffer body =
        isChunked(headers)
            ? chunks(bytes)
            : Bytes.take(bytes, Long.parseLong(headers.getOrDefault("content-length", "0")));
    return body.hasRemaining() ? " " + Bytes.show(body) : "";
  }

  private static ByteBuffer chunks(ByteBuffer bytes) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (long size = chunkSize(bytes); size > 0; size = chunkSize(bytes)) {
      ByteBuffer chunk = Bytes.take(bytes, size);
      byte[] copy = new byte[chunk.remaining()];
      chunk.get(copy);
      body.writeBytes(copy);
      Bytes.expect(Bytes.line(bytes).isEmpty());
    }
    headers(bytes);
    return ByteBuffer.wrap(body.toByteArray());
  }

  private static long chunkSize(ByteBuffer bytes) {
    return Long.parseLong(Bytes.line(bytes).split(";", 2)[0].strip(), 16);
  }
}
