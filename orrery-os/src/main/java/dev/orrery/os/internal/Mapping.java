package dev.orrery.os.internal;

import dev.orrery.internal.disk.FileNode;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A part of a file that is mapped into memory. Stores to it cannot be intercepted, so it is
 * compared with what it last held, and the sectors that differ are written to the file.
 */
final class Mapping {
  private static final int SECTOR = 512;
  private static final int PAGE = 4096;

  /** Receives a sector that has been stored to, and what it held before. */
  interface Stores {
    void stored(Mapping source, long position, byte[] sector, byte[] before);
  }

  final FileNode file;
  final MapMode mode;
  final long address;
  final long position;

  private final Memory memory;
  private final byte[] saved;

  /** The pages of a private mapping that no longer follow the file. */
  private final BitSet copied = new BitSet();

  Mapping(Memory memory, FileNode file, long position, int length, MapMode mode) {
    this.memory = memory;
    this.file = file;
    this.mode = mode;
    this.position = position;
    this.address = memory.allocate(length);
    this.saved = new byte[length];
    memory.write(address, saved, 0, file.peek(position, saved, 0, length));
  }

  /** The place in the file after its last byte. */
  long end() {
    return position + saved.length;
  }

  /** Whether it would show the stores of another. */
  boolean sees(Mapping other) {
    return !equals(other)
        && other.mode == MapMode.READ_WRITE
        && other.file.equals(file)
        && other.position < end()
        && position < other.end();
  }

  /** Whether the file reaches the page of the last byte before a place. */
  boolean isBackedUpTo(long end) {
    return end <= (file.length() + PAGE - 1) / PAGE * PAGE;
  }

  /** Finds the stores to a range of the file since the last time. */
  void takeStores(long from, long to, Stores stores) {
    int end = offsetOf(Math.min(to, file.length()));
    for (int at = offsetOf(from); at < end; ) {
      at += memory.matching(address + at, saved, at, end - at);
      if (at < end) {
        int start = at / SECTOR * SECTOR;
        at = Math.min(start + SECTOR, offsetOf(file.length()));
        byte[] before = Arrays.copyOfRange(saved, start, at);
        byte[] sector = memory.read(address + start, before.length);
        System.arraycopy(sector, 0, saved, start, sector.length);
        stores.stored(this, position + start, sector, before);
      }
    }
  }

  /** Shows a write that was made through a descriptor, or another mapping. */
  void show(long at, byte[] bytes, int offset, int length) {
    int end = offsetOf(at + length);
    for (int start = offsetOf(at); start < end; ) {
      int count = Math.min(end - start, PAGE - start % PAGE);
      if (followsFile(start / PAGE)) {
        System.arraycopy(bytes, offset + (int) (position + start - at), saved, start, count);
        memory.write(address + start, saved, start, count);
      }
      start += count;
    }
  }

  /** Forgets all from a place in the file on, which has been cut off there. */
  void cut(long at) {
    int start = offsetOf(at);
    int wholePages = (int) Math.min(saved.length, ((long) start + PAGE - 1) / PAGE * PAGE);
    int from = followsFile(start / PAGE) ? start : wholePages;
    Arrays.fill(saved, from, saved.length, (byte) 0);
    memory.write(address + from, saved, from, saved.length - from);
    copied.clear((start + PAGE - 1) / PAGE, Integer.MAX_VALUE);
  }

  private boolean followsFile(int page) {
    if (mode == MapMode.PRIVATE && !copied.get(page)) {
      int start = page * PAGE;
      int length = Math.min(PAGE, saved.length - start);
      copied.set(page, memory.matching(address + start, saved, start, length) < length);
    }
    return !copied.get(page);
  }

  private int offsetOf(long place) {
    return (int) Math.max(0, Math.min(place - position, saved.length));
  }
}
