package dev.orrery.internal.disk;

import dev.orrery.Choices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A file: the content that is visible now, that which is sure to survive, and the writes between.
 */
public final class FileNode implements Inode {
  /** An unsynced write, or with no bytes a change of length to {@code position}. */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and never changed
  private record Write(long position, byte[] bytes) {
    int sectors() {
      long last = (position + bytes.length - 1) / Content.SECTOR;
      return bytes.length == 0 ? 1 : (int) (last - position / Content.SECTOR + 1);
    }
  }

  private Content visible = new Content();
  private Content durable = new Content();
  private final List<Write> unsynced = new ArrayList<>();

  FileNode() {}

  public long length() {
    return visible.length();
  }

  /** Reads up to {@code count} bytes with no chance of a fault, and says how many there were. */
  public int peek(long position, byte[] into, int offset, int count) {
    return visible.read(position, into, offset, count);
  }

  void write(long position, byte[] bytes, int offset, int count) {
    if (count > 0) {
      visible.write(position, bytes, offset, count);
      unsynced.add(new Write(position, Arrays.copyOfRange(bytes, offset, offset + count)));
    }
  }

  void resize(long length) {
    if (length != visible.length()) {
      visible.resize(length);
      unsynced.add(new Write(length, new byte[0]));
    }
  }

  boolean hasUnsynced() {
    return !unsynced.isEmpty();
  }

  void sync() {
    unsynced.forEach(this::persist);
    unsynced.clear();
  }

  /** After a failed sync the cache still shows the writes, but has stopped trying to save them. */
  void forgetUnsynced() {
    unsynced.clear();
  }

  void flip(long bit) {
    visible.flip(bit);
    durable.flip(bit);
  }

  /** Decides what survives. Drawing zeros loses everything unsynced. */
  void losePower(Choices choices, boolean inOrder) {
    if (!unsynced.isEmpty()) {
      switch (choices.nextInt(inOrder ? 3 : 4)) {
        case 0 -> {}
        case 1 -> unsynced.forEach(this::persist);
        case 2 -> persistPrefix(choices);
        default -> persistAny(choices);
      }
      unsynced.clear();
    }
    visible = durable.copy();
  }

  /** Whether the content that is sure to survive starts with these bytes. */
  boolean durablyStartsWith(byte[] prefix) {
    return durable.startsWith(prefix);
  }

  boolean startsWith(byte[] prefix) {
    return visible.startsWith(prefix);
  }

  long fingerprint() {
    return visible.fingerprint();
  }

  FileNode copy() {
    FileNode copy = new FileNode();
    copy.visible = visible.copy();
    copy.durable = durable.copy();
    copy.unsynced.addAll(unsynced);
    return copy;
  }

  /** The device wrote in order, and stopped part-way. */
  private void persistPrefix(Choices choices) {
    int whole = choices.nextInt(unsynced.size());
    unsynced.subList(0, whole).forEach(this::persist);
    Write last = unsynced.get(whole);
    int sectors = last.sectors() == 1 ? 0 : choices.nextInt(last.sectors());
    IntStream.range(0, sectors).forEach(sector -> persistSector(last, sector));
  }

  /**
   * The device wrote sectors in any order. A file can then be longer than its data, and show zeros.
   * The cache writes a sector as a whole, so one that holds a write holds the earlier ones too.
   */
  private void persistAny(Choices choices) {
    SortedSet<Long> stale = new TreeSet<>();
    for (Write write : unsynced) {
      long first = write.position / Content.SECTOR;
      if (write.bytes.length == 0 && choices.nextBoolean()) {
        persist(write);
        stale.tailSet((write.position + Content.SECTOR - 1) / Content.SECTOR).clear();
      }
      for (int sector = 0; write.bytes.length > 0 && sector < write.sectors(); sector++) {
        if (!stale.contains(first + sector) && choices.nextBoolean()) {
          persistSector(write, sector);
        } else {
          stale.add(first + sector);
        }
      }
    }
    if (visible.length() > durable.length() && choices.nextBoolean()) {
      durable.resize(visible.length());
    }
  }

  private void persist(Write write) {
    if (write.bytes.length == 0) {
      durable.resize(write.position);
    } else {
      durable.write(write.position, write.bytes, 0, write.bytes.length);
    }
  }

  private void persistSector(Write write, int sector) {
    long base = (write.position / Content.SECTOR + sector) * Content.SECTOR;
    long from = Math.max(base, write.position);
    long to = Math.min(base + Content.SECTOR, write.position + write.bytes.length);
    durable.write(from, write.bytes, (int) (from - write.position), (int) (to - from));
  }
}
