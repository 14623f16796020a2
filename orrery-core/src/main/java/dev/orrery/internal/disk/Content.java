package dev.orrery.internal.disk;

import dev.orrery.internal.util.values.Mix;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A sparse array of bytes. Sectors are never changed in place, so copies can share them. */
final class Content {
  static final int SECTOR = 512;

  private byte[] @Nullable [] sectors = new byte[0][];
  private long length;

  long length() {
    return length;
  }

  Content copy() {
    Content copy = new Content();
    copy.sectors = Arrays.copyOf(sectors, sectorsFor(length));
    copy.length = length;
    return copy;
  }

  /** Reads up to {@code count} bytes, and says how many there were. */
  int read(long position, byte[] into, int offset, int count) {
    int total = (int) Math.max(0, Math.min(count, length - position));
    for (int done = 0; done < total; ) {
      int within = (int) ((position + done) % SECTOR);
      int part = Math.min(total - done, SECTOR - within);
      byte[] sector = sectorAt((int) ((position + done) / SECTOR));
      int stored = Math.max(0, Math.min(part, sector.length - within));
      System.arraycopy(sector, Math.min(within, sector.length), into, offset + done, stored);
      Arrays.fill(into, offset + done + stored, offset + done + part, (byte) 0);
      done += part;
    }
    return total;
  }

  void write(long position, byte[] bytes, int offset, int count) {
    if (count > 0 && position + count > length) {
      resize(position + count);
    }
    for (int done = 0; done < count; ) {
      int index = (int) ((position + done) / SECTOR);
      int within = (int) ((position + done) % SECTOR);
      int part = Math.min(count - done, SECTOR - within);
      byte[] old = sectorAt(index);
      byte[] sector = Arrays.copyOf(old, Math.max(old.length, within + part));
      System.arraycopy(bytes, offset + done, sector, within, part);
      sectors[index] = sector;
      done += part;
    }
  }

  void resize(long newLength) {
    int needed = sectorsFor(newLength);
    if (newLength < length) {
      sectors = Arrays.copyOf(sectors, needed);
      int tail = (int) (newLength % SECTOR);
      if (tail > 0 && sectorAt(needed - 1).length > tail) {
        sectors[needed - 1] = Arrays.copyOf(sectorAt(needed - 1), tail);
      }
    } else if (needed > sectors.length) {
      sectors = Arrays.copyOf(sectors, Math.max(needed, sectors.length * 2));
    }
    length = newLength;
  }

  boolean startsWith(byte[] prefix) {
    byte[] start = new byte[prefix.length];
    return read(0, start, 0, start.length) == start.length && Arrays.equals(start, prefix);
  }

  /** A hash that is the same for equal bytes, whether zeros are stored or left out. */
  long fingerprint() {
    long hash = length;
    for (int index = 0; index < sectorsFor(length); index++) {
      byte[] sector = sectors[index];
      for (int i = 0; sector != null && i < sector.length; i++) {
        if (sector[i] != 0) {
          hash = Mix.fold(hash, (((long) index * SECTOR + i) << 8) + (sector[i] & 0xFF));
        }
      }
    }
    return hash;
  }

  void flip(long bit) {
    byte[] one = new byte[1];
    if (read(bit / 8, one, 0, 1) == 1) {
      one[0] = (byte) (one[0] ^ (1 << (bit % 8)));
      write(bit / 8, one, 0, 1);
    }
  }

  /** The stored start of a sector. What lies beyond it reads as zeros. */
  private byte[] sectorAt(int index) {
    byte[] sector = sectors[index];
    return sector == null ? new byte[0] : sector;
  }

  private static int sectorsFor(long length) {
    return Math.toIntExact((length + SECTOR - 1) / SECTOR);
  }
}
