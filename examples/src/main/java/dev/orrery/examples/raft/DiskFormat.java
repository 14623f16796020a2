package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a node's two files. The state file holds a version, which covers both, and then the
 * term, commit index and vote. The log file is a series of frames: length, checksum, entry.
 */
final class DiskFormat {
  private static final int VERSION = 1;
  private static final int FRAME_HEADER = 2 * Integer.BYTES;

  /** The content of the state file. */
  record State(int term, @Nullable NodeId vote, int commit) {}

  private interface Content {
    void writeTo(DataOutputStream out) throws IOException;
  }

  private DiskFormat() {}

  static byte[] encode(State state) {
    return bytesOf(
        out -> {
          out.writeByte(VERSION);
          out.writeInt(state.term());
          out.writeInt(state.commit());
          writeNodes(out, state.vote() == null ? List.of() : List.of(state.vote()));
        });
  }

  static byte[] encode(List<LogEntry> entries) {
    return bytesOf(
        out -> {
          for (LogEntry entry : entries) {
            byte[] body = bytesOf(frame -> writeEntry(frame, entry));
            out.writeInt(body.length);
            out.writeInt(checksum(body));
            out.write(body);
          }
        });
  }

  static State decodeState(byte[] file) {
    try (var in = new DataInputStream(new ByteArrayInputStream(file))) {
      int version = in.readByte();
      if (version != VERSION) {
        throw new IOException("the state file has version " + version + ", not " + VERSION);
      }
      int term = in.readInt();
      int commit = in.readInt();
      List<NodeId> vote = readNodes(in);
      return new State(term, vote.isEmpty() ? null : vote.getFirst(), commit);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entries before the first frame that is torn, which a power loss can leave at the end. */
  static Log decodeLog(byte[] file) {
    List<LogEntry> entries = new ArrayList<>();
    ByteBuffer rest = ByteBuffer.wrap(file);
    while (rest.remaining() > FRAME_HEADER) {
      int length = rest.getInt();
      int checksum = rest.getInt();
      if (length <= 0 || length > rest.remaining()) {
        break;
      }
      byte[] body = new byte[length];
      rest.get(body);
      if (checksum(body) != checksum) {
        break;
      }
      entries.add(readEntry(body));
    }
    return new Log(entries);
  }

  private static void writeEntry(DataOutputStream out, LogEntry entry) throws IOException {
    out.writeInt(entry.term());
    switch (entry) {
      case LogEntry.Data data -> {
        out.writeByte('D');
        out.write(data.payload().bytes());
      }
      case LogEntry.Signature _ -> out.writeByte('S');
      case LogEntry.Reconfiguration reconfiguration -> {
        out.writeByte('R');
        writeNodes(out, reconfiguration.members());
      }
      case LogEntry.Cleanup cleanup -> {
        out.writeByte('C');
        writeNodes(out, cleanup.nodes());
      }
    }
  }

  private static LogEntry readEntry(byte[] body) {
    try (var in = new DataInputStream(new ByteArrayInputStream(body))) {
      int term = in.readInt();
      int kind = in.readByte();
      return switch (kind) {
        case 'D' -> new LogEntry.Data(term, Payload.of(in.readNBytes(in.available())));
        case 'S' -> new LogEntry.Signature(term);
        case 'R' -> new LogEntry.Reconfiguration(term, readNodes(in));
        case 'C' -> new LogEntry.Cleanup(term, readNodes(in));
        default -> throw new IOException("the log holds an entry of unknown kind " + kind);
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeNodes(DataOutputStream out, List<NodeId> nodes) throws IOException {
    out.writeInt(nodes.size());
    for (NodeId node : nodes) {
      out.writeUTF(node.name());
    }
  }

  private static List<NodeId> readNodes(DataInputStream in) throws IOException {
    List<NodeId> nodes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      nodes.add(new NodeId(in.readUTF()));
    }
    return nodes;
  }

  private static int checksum(byte[] body) {
    CRC32C crc = new CRC32C();
    crc.update(body);
    return (int) crc.getValue();
  }

  private static byte[] bytesOf(Content content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      content.writeTo(new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
