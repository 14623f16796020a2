package dev.orrery.examples.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/** A file of records, each a length, a checksum and the text. */
final class Log {
  /** A mistake that can be planted. */
  enum Bug {
    NONE,
    MISSING_SYNC,
    MISSING_DIRECTORY_SYNC,
    UNCHECKED_TAIL,
    UNSYNCED_RECOVERY
  }

  private static final String FILE = "wal";
  private static final int HEADER = 2 * Integer.BYTES;

  private final Bug bug;

  Log(Bug bug) {
    this.bug = bug;
  }

  /** Reads the sound records, and cuts off whatever follows them. */
  List<String> recover(Disk disk) {
    if (!disk.exists(FILE)) {
      disk.write(FILE, new byte[0]);
    }
    if (bug != Bug.MISSING_DIRECTORY_SYNC) {
      disk.syncDirectory("");
    }
    ByteBuffer file = ByteBuffer.wrap(disk.read(FILE));
    List<String> records = new ArrayList<>();
    int end = 0;
    for (Optional<String> next = read(file); next.isPresent(); next = read(file)) {
      records.add(next.get());
      end = file.position();
    }
    disk.truncate(FILE, end);
    // After a mere crash, records that were never synced are still there to be read.
    if (bug != Bug.UNSYNCED_RECOVERY) {
      disk.sync(FILE);
    }
    return records;
  }

  private Optional<String> read(ByteBuffer file) {
    if (file.remaining() < HEADER) {
      return Optional.empty();
    }
    int length = file.getInt();
    int checksum = file.getInt();
    if (length <= 0 || length > file.remaining()) {
      return Optional.empty();
    }
    byte[] text = new byte[length];
    file.get(text);
    boolean sound = bug == Bug.UNCHECKED_TAIL || checksum(text) == checksum;
    return sound ? Optional.of(new String(text, UTF_8)) : Optional.empty();
  }

  /** Adds a record, which is durable once this returns. */
  void append(Disk disk, String record) {
    byte[] text = record.getBytes(UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(HEADER + text.length);
    disk.append(FILE, bytes.putInt(text.length).putInt(checksum(text)).put(text).array());
    if (bug != Bug.MISSING_SYNC) {
      disk.sync(FILE);
    }
  }

  private static int checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
