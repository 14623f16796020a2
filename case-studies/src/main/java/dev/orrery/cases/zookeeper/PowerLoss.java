package dev.orrery.cases.zookeeper;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Adler32;
import org.apache.zookeeper.common.AtomicFileOutputStream;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.util.ZxidUtils;

/**
 * What an operator must do for ZooKeeper to start again after a power loss. No measure takes away
 * anything that was synced, and so anything that was acknowledged.
 */
final class PowerLoss {
  private static final int MAGIC = 0x5a4b4c47;
  private static final int FILE_HEADER = 16;
  private static final int RECORD_HEADER = Long.BYTES + Integer.BYTES;
  private static final byte END_OF_RECORD = 'B';

  private PowerLoss() {}

  /** Called before each start. */
  static void mendTornFiles(Path data) throws IOException {
    cutTornLogs(Files.createDirectories(data.resolve("version-2")));
    // ZooKeeper never syncs its first snapshot, which is of the empty tree, and needs a whole one.
    FileTxnSnapLog store = new FileTxnSnapLog(data.toFile(), data.toFile());
    store.save(new DataTree(), new ConcurrentHashMap<>(), true);
    store.close();
  }

  /**
   * A follower saves what a new leader sends, and only then that leader's epoch. If it dies in
   * between it does not start, so this takes the second step for it.
   */
  static void mendEpoch(Path data) throws IOException {
    FileTxnSnapLog store = new FileTxnSnapLog(data.toFile(), data.toFile());
    long inSnapshot = Util.getZxidFromName(store.findMostRecentSnapshot().getName(), "snapshot");
    long epoch = ZxidUtils.getEpochFromZxid(Math.max(inSnapshot, store.getLastLoggedZxid()));
    store.close();
    Path file = data.resolve("version-2/currentEpoch");
    if (Files.exists(file) && Long.parseLong(Files.readString(file).strip()) < epoch) {
      try (OutputStream out = new AtomicFileOutputStream(file.toFile())) {
        out.write(Long.toString(epoch).getBytes(US_ASCII));
      }
    }
  }

  /** ZooKeeper takes a record that was only partly written for corruption, and does not start. */
  private static void cutTornLogs(Path folder) throws IOException {
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, "log.*")) {
      for (Path log : logs) {
        int end = endOfRecords(ByteBuffer.wrap(Files.readAllBytes(log)));
        if (end <= FILE_HEADER) {
          Files.delete(log);
        } else {
          try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
            file.truncate(end).force(true);
          }
        }
      }
    }
  }

  private static int endOfRecords(ByteBuffer log) {
    if (log.limit() < FILE_HEADER || log.getInt(0) != MAGIC) {
      return 0;
    }
    int end = FILE_HEADER;
    while (isRecord(log, end)) {
      end += RECORD_HEADER + log.getInt(end + Long.BYTES) + 1;
    }
    return end;
  }

  private static boolean isRecord(ByteBuffer log, int start) {
    int body = start + RECORD_HEADER;
    int length = body <= log.limit() ? log.getInt(start + Long.BYTES) : 0;
    if (length <= 0 || length >= log.limit() - body || log.get(body + length) != END_OF_RECORD) {
      return false;
    }
    Adler32 checksum = new Adler32();
    checksum.update(log.slice(body, length));
    return checksum.getValue() == log.getLong(start);
  }
}
