package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's protocol 3: statements with their parameters filled in, rows, tags and errors. */
final class PostgresDecoder implements Decoder {
  private static final SignificanceRules RULES =
      new SignificanceRules(
          "ask for encryption|no encryption|log in as |logged in|authenticate|password"
              + "|SET application_name|SET$",
          "ERROR |FATAL |PANIC ");

  private static final int LONGEST_STARTUP = 10_000;
  private static final int CANCEL_REQUEST = 80877102;
  private static final int SSL_REQUEST = 80877103;
  private static final int GSS_REQUEST = 80877104;
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");

  private final Map<String, String> statements = new HashMap<>();
  private final Map<String, String> portals = new HashMap<>();
  private boolean started;
  private boolean askedToEncrypt;

  @Override
  public Significance significance(String words) {
    return RULES.of(words);
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    if (fromClient && !started) {
      return startup(bytes);
    } else if (!fromClient && askedToEncrypt) {
      Bytes.expect(bytes.get() == 'N');
      askedToEncrypt = false;
      return "no encryption";
    }
    Bytes.expect(started);
    char type = (char) bytes.get();
    ByteBuffer body = Bytes.take(bytes, bytes.getInt() - 4L);
    return Bytes.detail(() -> fromClient ? request(type, body) : answer(type, body));
  }

  private String startup(ByteBuffer bytes) {
    int length = bytes.getInt();
    Bytes.expect(length >= 8 && length <= LONGEST_STARTUP);
    int code = bytes.getInt();
    Bytes.expect(code >>> 16 == 3 || (code >= CANCEL_REQUEST && code <= GSS_REQUEST));
    ByteBuffer body = Bytes.take(bytes, length - 8L);
    if (code == CANCEL_REQUEST) {
      return "cancel a statement";
    } else if (code == SSL_REQUEST || code == GSS_REQUEST) {
      askedToEncrypt = true;
      return "ask for encryption";
    }
    List<String> settings = List.of(Bytes.string(body).split("\0", -1));
    int user = settings.indexOf("user");
    Bytes.expect(user >= 0);
    started = true;
    return "log in as " + settings.get(user + 1);
  }

  private String request(char type, ByteBuffer body) {
    return switch (type) {
      case 'Q' -> string(body);
      case 'P' -> {
        statements.put(string(body), string(body));
        yield "";
      }
      case 'B' -> {
        portals.put(string(body), bind(statements.getOrDefault(string(body), ""), body));
        yield "";
      }
      case 'E' -> portals.getOrDefault(string(body), "execute");
      case 'p' -> "password";
      case 'd' -> "copy " + Bytes.show(body);
      case 'X' -> "log out";
      default -> "";
    };
  }

  private static String bind(String statement, ByteBuffer body) {
    List<Boolean> binary = new ArrayList<>();
    for (int i = body.getShort(); i > 0; i--) {
      binary.add(body.getShort() != 0);
    }
    List<String> values = new ArrayList<>();
    for (int i = 0, count = body.getShort(); i < count; i++) {
      values.add(value(body, !binary.isEmpty() && binary.get(Math.min(i, binary.size() - 1))));
    }
    return PARAMETER
        .matcher(statement)
        .replaceAll(
            found -> {
              int index = Integer.parseInt(found.group(1)) - 1;
              return Matcher.quoteReplacement(
                  index >= 0 && index < values.size() ? values.get(index) : found.group());
            });
  }

  private static String answer(char type, ByteBuffer body) {
    return switch (type) {
      case 'R' -> body.getInt() == 0 ? "logged in" : "authenticate";
      case 'D' -> row(body);
      case 'C' -> string(body);
      case 'E', 'N' -> error(body);
      case 'A' -> "notification on " + string(body.position(Integer.BYTES));
      case 'd' -> "copy " + Bytes.show(body);
      default -> "";
    };
  }

  private static String row(ByteBuffer body) {
    List<String> values = new ArrayList<>();
    for (int i = body.getShort(); i > 0; i--) {
      values.add(value(body, false));
    }
    return "(" + Bytes.some(values, ", ") + ")";
  }

  private static String error(ByteBuffer body) {
    Map<Character, String> fields = new HashMap<>();
    for (byte field = body.get(); field != 0; field = body.get()) {
      fields.put((char) field, string(body));
    }
    return fields.get('S') + " " + fields.get('C') + ": " + fields.get('M');
  }

  /**
   * A row does not say which of its values are binary, so those that are no text are taken to be.
   */
  private static String value(ByteBuffer body, boolean binary) {
    int length = body.getInt();
    if (length < 0) {
      return "NULL";
    }
    ByteBuffer value = Bytes.take(body, length);
    String text = Bytes.text(value).orElse(null);
    if (text != null && !(binary && length > 0 && value.get(0) < ' ')) {
      return text.matches("-?[0-9.]+") ? text : "'" + text + "'";
    }
    return switch (length) {
      case Byte.BYTES -> Boolean.toString(value.get() != 0);
      case Short.BYTES -> Short.toString(value.getShort());
      case Integer.BYTES -> Integer.toString(value.getInt());
      case Long.BYTES -> Long.toString(value.getLong());
      default -> Bytes.size(length);
    };
  }

  private static String string(ByteBuffer body) {
    return Bytes.string(Bytes.takeUntil(body, '\0'));
  }
}
