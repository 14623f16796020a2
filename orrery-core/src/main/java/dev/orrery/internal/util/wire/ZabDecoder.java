package dev.orrery.internal.util.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.trace.Decoder;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;

/** What a ZooKeeper leader and a follower say to each other, as in {@code COMMIT 0x100000002}. */
final class ZabDecoder implements Decoder {
  private static final SignificanceRules RULES = new SignificanceRules("PING", "TRUNC");

  private static final List<String> TYPES =
      List.of(
          ("0 REQUEST PROPOSAL ACK COMMIT PING REVALIDATE SYNC INFORM COMMITANDACTIVATE NEWLEADER"
                  + " FOLLOWERINFO UPTODATE DIFF TRUNC SNAP OBSERVERINFO LEADERINFO ACKEPOCH"
                  + " INFORMANDACTIVATE")
              .split(" "));

  /** A snapshot has no length, and ends with this. */
  private static final String AFTER_SNAPSHOT = "BenWasHere";

  private boolean introduced;
  private boolean snapshotFollows;

  @Override
  public Significance significance(String words) {
    return RULES.of(words);
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    if (snapshotFollows && !fromClient) {
      return snapshot(bytes);
    }
    int code = bytes.getInt();
    Bytes.expect(code > 0 && code < TYPES.size());
    String type = TYPES.get(code);
    Bytes.expect(introduced || type.equals("FOLLOWERINFO") || type.equals("OBSERVERINFO"));
    long zxid = bytes.getLong();
    ByteBuffer data = Jute.buffer(bytes);
    Bytes.expect(introduced || ((int) zxid == 0 && data.remaining() >= Long.BYTES));
    for (int identities = bytes.getInt(); identities > 0; identities--) {
      Jute.buffer(bytes);
      Jute.buffer(bytes);
    }
    introduced = true;
    snapshotFollows |= type.equals("SNAP");
    return type + Bytes.detail(() -> content(type, zxid, data));
  }

  private static String content(String type, long zxid, ByteBuffer data) {
    return switch (type) {
      case "PING", "UPTODATE", "REVALIDATE" -> "";
      case "FOLLOWERINFO", "OBSERVERINFO", "LEADERINFO", "NEWLEADER" ->
          " epoch " + (zxid >> Integer.SIZE);
      case "ACKEPOCH" -> " with last zxid " + Jute.hex(zxid);
      case "REQUEST" -> operation(data, Long.BYTES + Integer.BYTES);
      case "PROPOSAL", "INFORM" ->
          " " + Jute.hex(zxid) + operation(data, 3 * Long.BYTES + Integer.BYTES);
      default -> " " + Jute.hex(zxid);
    };
  }

  private static String operation(ByteBuffer data, int header) {
    Bytes.take(data, header);
    return " " + Jute.operation(data.getInt()) + Bytes.detail(() -> Jute.path(data));
  }

  private String snapshot(ByteBuffer bytes) {
    int end = ISO_8859_1.decode(bytes.duplicate()).toString().indexOf(AFTER_SNAPSHOT);
    if (end < 0) {
      throw new BufferUnderflowException();
    }
    Bytes.take(bytes, (long) end + AFTER_SNAPSHOT.length());
    snapshotFollows = false;
    return "a snapshot of " + Bytes.size(end);
  }
}
