package dev.orrery.jvm.internal.fs;

import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Storage;
import dev.orrery.jvm.internal.os.Internals;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * A part of a file that is mapped into memory. Stores to it cannot be intercepted, so it is
 * compared with what it last held, and the sectors that differ are written to the file.
 */
final class Mapping {
  private static final int SECTOR = 512;

  final FileNode file;
  final long address;

  private final long position;
  private final byte[] saved;

  /** Fills memory that is as long as the part. */
  Mapping(FileNode file, long position, long address, int length) {
    this.file = file;
    this.position = position;
    this.address = address;
    this.saved = new byte[length];
    Internals.write(address, saved, 0, Math.max(0, file.peek(position, saved, 0, length)));
  }

  boolean contains(long other) {
    return other >= address && other < address + saved.length;
  }

  /** Saves what has been stored here, and shows it in the other mappings of the file. */
  void writeBack(Storage storage, List<Mapping> all) throws IOException {
    int end = Math.clamp(file.length() - position, 0, saved.length);
    for (int start = 0; start < end; start += SECTOR) {
      int length = Math.min(SECTOR, end - start);
      byte[] sector = Internals.read(address + start, length);
      if (!Arrays.equals(sector, 0, length, saved, start, start + length)) {
        for (Mapping other : all) {
          if (!equals(other)) {
            showChanges(other, sector, start);
          }
        }
        System.arraycopy(sector, 0, saved, start, length);
        storage.write(file, position + start, sector, 0, length);
      }
    }
  }

  /** Byte by byte, since the other may have stores of its own in the same sector. */
  private void showChanges(Mapping other, byte[] sector, int start) {
    for (int i = 0; i < sector.length; i++) {
      if (sector[i] != saved[start + i]) {
        other.written(file, position + start + i, sector, i, 1);
      }
    }
  }

  /** Shows a write that was made through a descriptor, or another mapping. */
  void written(FileNode target, long at, byte[] bytes, int offset, int length) {
    long from = Math.max(at, position);
    int count = (int) Math.max(0, Math.min(at + length, position + saved.length) - from);
    if (target.equals(file) && count > 0) {
      System.arraycopy(bytes, offset + (int) (from - at), saved, (int) (from - position), count);
      Internals.write(address + from - position, saved, (int) (from - position), count);
    }
  }
}
