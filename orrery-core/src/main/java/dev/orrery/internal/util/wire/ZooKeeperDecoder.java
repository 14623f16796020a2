package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What ZooKeeper's clients say to a server, as in {@code getChildren /latch}, and its answers. */
final class ZooKeeperDecoder implements Decoder {
  private static final SignificanceRules RULES =
      new SignificanceRules(
          "p[io]ng$", "\\w+ answer: (Session|ConnectionLoss)|the session has expired");

  private static final int NOTIFICATION = -1;
  private static final int PING = -2;

  /** A request to connect has this many bytes, beside its password and an optional flag. */
  private static final int CONNECT_LENGTH = 28;

  private static final int PASSWORD_LENGTH = 16;

  private static final List<String> EVENTS =
      List.of("None", "NodeCreated", "NodeDeleted", "NodeDataChanged", "NodeChildrenChanged");
  private static final List<String> MODES =
      List.of("persistent", "ephemeral", "sequential", "ephemeral sequential", "container");
  private static final Map<Integer, String> ERRORS =
      Map.of(
          -4, "ConnectionLoss",
          -101, "NoNode",
          -102, "NoAuth",
          -103, "BadVersion",
          -108, "NoChildrenForEphemerals",
          -110, "NodeExists",
          -111, "NotEmpty",
          -112, "SessionExpired",
          -118, "SessionMoved");

  /** By number, the operations that have no answer yet. */
  private final Map<Integer, String> open = new HashMap<>();

  private boolean asked;
  private boolean answered;

  @Override
  public Significance significance(String words) {
    return RULES.of(words);
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    if (!asked) {
      Bytes.expect(fromClient);
      return connect(bytes);
    }
    ByteBuffer body = Jute.buffer(bytes);
    return Bytes.detail(() -> fromClient ? request(body) : answered ? reply(body) : session(body));
  }

  private String connect(ByteBuffer bytes) {
    int length = bytes.getInt();
    Bytes.expect(length >= CONNECT_LENGTH && length <= CONNECT_LENGTH + PASSWORD_LENGTH + 1);
    ByteBuffer body = Bytes.take(bytes, length);
    Bytes.expect(body.getInt() == 0);
    long seen = body.getLong();
    int timeout = body.getInt();
    long session = body.getLong();
    int password = body.getInt();
    Bytes.expect(timeout > 0 && (password == body.remaining() || password == body.remaining() - 1));
    asked = true;
    return session == 0
        ? "open a new session"
        : "resume session " + Jute.hex(session) + ", having seen zxid " + Jute.hex(seen);
  }

  private String session(ByteBuffer body) {
    answered = true;
    int timeout = (int) body.getLong();
    return timeout <= 0
        ? "the session has expired"
        : "session " + Jute.hex(body.getLong()) + ", time-out " + timeout + "ms";
  }

  private String request(ByteBuffer body) {
    int number = body.getInt();
    String operation = Jute.operation(body.getInt());
    open.put(number, operation);
    return operation + Bytes.detail(() -> Jute.path(body) + arguments(operation, body));
  }

  private static String arguments(String operation, ByteBuffer body) {
    return switch (operation) {
      case "create" -> data(body) + ", " + mode(body);
      case "setData" -> data(body) + version(body);
      case "delete", "check" -> version(body);
      case "exists", "getData", "getChildren" -> body.get() != 0 ? ", and watch" : "";
      default -> "";
    };
  }

  private static String data(ByteBuffer body) {
    ByteBuffer data = Jute.buffer(body);
    return data.hasRemaining() ? " " + Bytes.show(data) : "";
  }

  /** It follows the access list, each of whose entries has permissions, a scheme and an id. */
  private static String mode(ByteBuffer body) {
    for (int i = body.getInt(); i > 0; i--) {
      body.getInt();
      Jute.buffer(body);
      Jute.buffer(body);
    }
    return Bytes.named(MODES, body.getInt());
  }

  private static String version(ByteBuffer body) {
    int version = body.getInt();
    return version < 0 ? "" : " if version " + version;
  }

  private String reply(ByteBuffer body) {
    int number = body.getInt();
    long zxid = body.getLong();
    int error = body.getInt();
    if (number == PING) {
      return "pong";
    } else if (number == NOTIFICATION) {
      int event = (int) (body.getLong() >> Integer.SIZE);
      return "watch fires: " + Bytes.named(EVENTS, event) + Bytes.detail(() -> Jute.path(body));
    }
    String operation = Objects.requireNonNullElse(open.remove(number), "an");
    return operation
        + PacketText.ANSWER
        + ": "
        + (error != 0
            ? ERRORS.getOrDefault(error, "error " + error)
            : "ok" + Bytes.detail(() -> result(operation, zxid, body)));
  }

  private static String result(String operation, long zxid, ByteBuffer body) {
    return switch (operation) {
      case "create" -> Jute.path(body) + " at zxid " + Jute.hex(zxid);
      case "setData", "delete", "multi" -> " at zxid " + Jute.hex(zxid);
      case "getData" -> data(body) + stat(body);
      case "exists" -> stat(body);
      case "getChildren" -> children(body);
      default -> "";
    };
  }

  private static String stat(ByteBuffer body) {
    Bytes.take(body, 4L * Long.BYTES);
    int version = body.getInt();
    Bytes.take(body, 2L * Integer.BYTES);
    long owner = body.getLong();
    return ", version " + version + (owner == 0 ? "" : ", owned by session " + Jute.hex(owner));
  }

  private static String children(ByteBuffer body) {
    List<String> names = new ArrayList<>();
    for (int i = body.getInt(); i > 0; i--) {
      names.add(Bytes.string(Jute.buffer(body)));
    }
    return " [" + Bytes.some(names, ", ") + "]";
  }
}
