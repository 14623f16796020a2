package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Redis's RESP 2 and 3, as in {@code SET lock a NX} and {@code OK}. */
final class RedisDecoder implements Decoder {
  private static final SignificanceRules RULES =
      new SignificanceRules(
          "(?i:p[io]ng)$",
          "(ERR|READONLY|LOADING|MOVED|MASTERDOWN|CLUSTERDOWN|NOREPLICAS|EXECABORT|MISCONF|OOM) ");

  private static final int DEEPEST = 32;

  private boolean recognised;

  @Override
  public Significance significance(String words) {
    return RULES.of(words);
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    if (!fromClient) {
      Bytes.expect(recognised);
      return value(bytes, 0);
    }
    Bytes.expect(bytes.get() == '*');
    List<String> words = items(bytes, Long.parseLong(Bytes.line(bytes)), 0);
    Bytes.expect(!words.isEmpty());
    recognised = true;
    return String.join(" ", words);
  }

  private static String value(ByteBuffer bytes, int depth) {
    Bytes.expect(depth < DEEPEST);
    char type = (char) bytes.get();
    String line = Bytes.line(bytes);
    return switch (type) {
      case '+', '-', ':', ',', '(' -> line;
      case '_' -> "nil";
      case '#' -> Boolean.toString(line.equals("t"));
      case '$', '!', '=' -> line.equals("-1") ? "nil" : bulk(bytes, Long.parseLong(line));
      case '*', '~', '>', '%', '|' -> {
        long count = Long.parseLong(line) * (type == '%' || type == '|' ? 2 : 1);
        yield count < 0 ? "nil" : "[" + Bytes.some(items(bytes, count, depth + 1), ", ") + "]";
      }
      default -> throw new IllegalArgumentException("no such type");
    };
  }

  private static List<String> items(ByteBuffer bytes, long count, int depth) {
    List<String> items = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      items.add(value(bytes, depth));
    }
    return items;
  }

  private static String bulk(ByteBuffer bytes, long length) {
    ByteBuffer value = Bytes.take(bytes, length);
    Bytes.expect(Bytes.line(bytes).isEmpty());
    return Bytes.text(value)
        .filter(text -> text.matches("\\S{1,80}"))
        .orElseGet(() -> Bytes.show(value));
  }
}
