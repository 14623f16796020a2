package dev.orrery.examples.microraft.adapter;

import dev.orrery.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/** An append-only file of checksummed changes, of which a power loss leaves a prefix. */
final class Journal {
  /** What a change does. */
  enum Kind {
    TERM,
    ENTRY,
    CHUNK,
    DROP_FROM,
    DROP_UNTIL,
    DROP_CHUNKS
  }

  /** One change. A kind leaves the fields that it has no use for at zero. */
  record Change(Kind kind, long index, int term, int number, long content) {}

  private static final String FILE = "journal-v1";
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final int BODY = 1 + Long.BYTES + Integer.BYTES + Integer.BYTES + Long.BYTES;
  private static final int SIZE = BODY + Integer.BYTES;

  private final Supplier<Disk> disk;

  Journal(Supplier<Disk> disk) {
    this.disk = disk;
  }

  /** Reads the changes up to the first damaged one, and makes exactly those durable. */
  List<Change> open() {
    if (!disk.get().exists(FILE)) {
      disk.get().write(FILE, new byte[0]);
    }
    byte[] bytes = disk.get().read(FILE);
    List<Change> changes = new ArrayList<>();
    int end = 0;
    for (; isIntact(bytes, end); end += SIZE) {
      ByteBuffer in = ByteBuffer.wrap(bytes, end, BODY);
      changes.add(
          new Change(KINDS.get(in.get()), in.getLong(), in.getInt(), in.getInt(), in.getLong()));
    }
    if (end < bytes.length) {
      disk.get().truncate(FILE, end);
    }
    // A crash leaves unsynced writes readable, and MicroRaft takes all that it restores as durable.
    sync();
    disk.get().syncDirectory("");
    return changes;
  }

  void append(Change change) {
    ByteBuffer out = ByteBuffer.allocate(SIZE).put((byte) KINDS.indexOf(change.kind()));
    out.putLong(change.index())
        .putInt(change.term())
        .putInt(change.number())
        .putLong(change.content());
    disk.get().append(FILE, out.putInt(checksum(out.array(), 0)).array());
  }

  void sync() {
    disk.get().sync(FILE);
  }

  private static boolean isIntact(byte[] bytes, int start) {
    return start + SIZE <= bytes.length
        && ByteBuffer.wrap(bytes).getInt(start + BODY) == checksum(bytes, start);
  }

  private static int checksum(byte[] bytes, int start) {
    CRC32 crc = new CRC32();
    crc.update(bytes, start, BODY);
    return (int) crc.getValue();
  }
}
