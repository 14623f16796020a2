package dev.orrery.os.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.trace.Step.NameFault.LookUps;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The DNS server that {@code /etc/resolv.conf} names, for programs with a resolver of their own,
 * such as Netty's. It answers A and PTR queries over UDP (RFC 1035) with what the {@link Resolver}
 * knows, at once and whatever the state of the links. When look-ups fail it says SERVFAIL, and when
 * they hang nothing.
 */
final class NameServer {
  static final int PORT = 53;

  private static final int HEADER_LENGTH = 12;
  private static final int LONGEST_LABEL = 63;
  private static final int RESPONSE = 0x8000;
  private static final int AUTHORITATIVE_AND_RECURSIVE = 0x0480;
  private static final int RECURSION_DESIRED = 0x0100;
  private static final int NO_ERROR = 0;
  private static final int SERVER_FAILURE = 2;
  private static final int NO_SUCH_NAME = 3;
  private static final short TYPE_A = 1;
  private static final short TYPE_PTR = 12;
  private static final short CLASS_INTERNET = 1;
  private static final short NAME_OF_THE_QUESTION = (short) (0xc000 | HEADER_LENGTH);
  private static final int SECONDS_TO_LIVE = 30;
  private static final int ROOM_FOR_THE_ANSWER = 300;
  private static final Pattern REVERSE =
      Pattern.compile("(?i)((?:\\d{1,3}\\.){3}\\d{1,3})\\.in-addr\\.arpa");

  /** A query, whose header and question take up so many bytes. */
  private record Query(ByteBuffer bytes, int length, String name, short type) {}

  private final Platform platform;
  private final Resolver resolver;

  NameServer(Platform platform, Resolver resolver) {
    this.platform = platform;
    this.resolver = resolver;
  }

  /** The answer to a datagram, or null if there is none. */
  @Nullable String answer(String datagram) {
    Query query = parse(datagram.getBytes(ISO_8859_1));
    if (query == null || platform.lookUps() == LookUps.HANG) {
      return null;
    } else if (platform.lookUps() == LookUps.FAIL) {
      return response(query, SERVER_FAILURE, null);
    }
    Matcher reverse = REVERSE.matcher(query.name);
    if (reverse.matches()) {
      Optional<String> name = resolver.nameOf(Integer.reverseBytes(Ipv4.parse(reverse.group(1))));
      return name.isEmpty()
          ? response(query, NO_SUCH_NAME, null)
          : response(query, NO_ERROR, query.type == TYPE_PTR ? labels(name.get()) : null);
    }
    OptionalInt address = resolver.addressOf(query.name);
    if (address.isEmpty()) {
      // The root is there, with no address.
      return response(query, query.name.isEmpty() ? NO_ERROR : NO_SUCH_NAME, null);
    }
    byte[] data = ByteBuffer.allocate(Integer.BYTES).putInt(address.getAsInt()).array();
    return response(query, NO_ERROR, query.type == TYPE_A ? data : null);
  }

  private static @Nullable Query parse(byte[] bytes) {
    if (bytes.length < HEADER_LENGTH) {
      return null;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).position(HEADER_LENGTH);
    try {
      List<String> labels = new ArrayList<>();
      for (int length = in.get(); length != 0; length = in.get()) {
        if (length < 0 || length > LONGEST_LABEL) {
          return null;
        }
        byte[] label = new byte[length];
        in.get(label);
        labels.add(new String(label, ISO_8859_1));
      }
      short type = in.getShort();
      boolean isQuery = in.getShort() == CLASS_INTERNET && (in.getShort(2) & RESPONSE) == 0;
      return isQuery ? new Query(in, in.position(), String.join(".", labels), type) : null;
    } catch (BufferUnderflowException cutShort) {
      return null;
    }
  }

  private static String response(Query query, int code, byte @Nullable [] data) {
    ByteBuffer asked = query.bytes;
    int flags = RESPONSE | AUTHORITATIVE_AND_RECURSIVE | (asked.getShort(2) & RECURSION_DESIRED);
    ByteBuffer out = ByteBuffer.allocate(query.length + ROOM_FOR_THE_ANSWER);
    out.putShort(asked.getShort(0)).putShort((short) (flags | code));
    // The numbers of questions, of answers, and of the two other kinds of record.
    out.putShort((short) 1).putShort((short) (data == null ? 0 : 1)).putInt(0);
    out.put(asked.slice(HEADER_LENGTH, query.length - HEADER_LENGTH));
    if (data != null) {
      out.putShort(NAME_OF_THE_QUESTION).putShort(query.type).putShort(CLASS_INTERNET);
      out.putInt(SECONDS_TO_LIVE).putShort((short) data.length).put(data);
    }
    return ByteQueue.pack(out.array(), 0, out.position());
  }

  private static byte[] labels(String name) {
    StringBuilder encoded = new StringBuilder();
    for (String label : name.split("\\.", -1)) {
      encoded.append((char) label.length()).append(label);
    }
    return encoded.append('\0').toString().getBytes(ISO_8859_1);
  }
}
