package dev.orrery.os.internal;

import dev.orrery.internal.disk.FileNode;
import java.util.Arrays;
import java.util.List;

/**
 * A part of a file that is mapped into memory. Stores to it cannot be intercepted, so it is
 * compared with what it last held, and the sectors that differ are written to the file.
 *
 * <p>It guarantees that all shared mappings and descriptors of a file see the same bytes. It omits
 * the effects of truncating the file, and {@code SIGBUS}.
 */
final class Mapping {
  private static final int SECTOR = 512;

  /** The process that has mapped it. */
  final DescriptorTable owner;

  final FileNode file;
  final long address;

  private final Memory memory;
  private final long position;
  private final byte[] saved;

  Mapping(DescriptorTable owner, Memory memory, FileNode file, long position, int length) {
    this.owner = owner;
    this.memory = memory;
    this.file = file;
    this.position = position;
    this.address = memory.allocate(length);
    this.saved = new byte[length];
    memory.write(address, saved, 0, Math.max(0, file.peek(position, saved, 0, length)));
  }

  boolean contains(long other) {
    return other >= address && other < address + saved.length;
  }

  /** Saves what has been stored here, and shows it in the other mappings of the file. */
  void writeBack(DiskDriver disk, List<Mapping> all) throws ErrnoException {
    int end = (int) Math.max(0, Math.min(file.length() - position, saved.length));
    for (int start = 0; start < end; start += SECTOR) {
      int length = Math.min(SECTOR, end - start);
      byte[] sector = memory.read(address + start, length);
      if (!Arrays.equals(sector, 0, length, saved, start, start + length)) {
        for (Mapping other : all) {
          if (!equals(other)) {
            showChanges(other, sector, start);
          }
        }
        System.arraycopy(sector, 0, saved, start, length);
        disk.write(file, position + start, sector, 0, length);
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
      memory.write(address + from - position, saved, (int) (from - position), count);
    }
  }
}
