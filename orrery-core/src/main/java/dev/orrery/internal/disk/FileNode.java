package dev.orrery.internal.disk;

import dev.orrery.Choices;
import dev.orrery.Untracked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A file: the content that is visible now, that which is sure to survive, and the writes between.
 */
public final class FileNode extends Inode {
  /** An unsynced write, or with no bytes a change of length to {@code position}. */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and never changed
  private record Write(long position, byte[] bytes, @Untracked Timestamp stamp) {
    boolean isResize() {
      return bytes.length == 0;
    }

    long end() {
      return position + bytes.length;
    }

    /** Adds the part of it that lies in a range to a list, if there is one. */
    void addPart(long from, long to, List<Write> parts) {
      long start = Math.max(from, position);
      long stop = Math.min(to, end());
      if (start == position && stop == end()) {
        parts.add(this);
      } else if (start < stop) {
        byte[] part = Arrays.copyOfRange(bytes, (int) (start - position), (int) (stop - position));
        parts.add(new Write(start, part, stamp));
      }
    }

    int sectors() {
      long last = (position + bytes.length - 1) / Content.SECTOR;
      return bytes.length == 0 ? 1 : (int) (last - position / Content.SECTOR + 1);
    }
  }

  private Content visible = new Content();
  private Content durable = new Content();
  private final List<Write> unsynced = new ArrayList<>();

  /** Whether it has been cut to nothing, and not been closed since. */
  @Untracked boolean emptied;

  FileNode(long number) {
    super(number);
  }

  public long length() {
    return visible.length();
  }

  /** Reads up to {@code count} bytes with no chance of a fault, and says how many there were. */
  public int peek(long position, byte[] into, int offset, int count) {
    return visible.read(position, into, offset, count);
  }

  /** The start of the first block, from that of a place on, that is no hole; else no end. */
  public long nextData(long from) {
    return visible.nextAllocated(from);
  }

  /** How many blocks it takes up. A hole takes none. */
  public long blocks() {
    return visible.blocks();
  }

  /** How many bytes of a write need no more room on the disk than the file has. */
  int allocatedBytes(long position, int count) {
    return (int) (visible.firstUnallocated(position, position + count) - position);
  }

  void write(long position, byte[] bytes, int offset, int count, Timestamp stamp) {
    if (count > 0) {
      lastChange = stamp.serial();
      lastAllocation = allocatedBytes(position, count) < count ? lastChange : lastAllocation;
      visible.write(position, bytes, offset, count);
      unsynced.add(new Write(position, Arrays.copyOfRange(bytes, offset, offset + count), stamp));
    }
  }

  /** Changes the length, and says whether that was another. */
  boolean resize(long length, Timestamp stamp) {
    if (length == visible.length()) {
      return false;
    }
    lastChange = stamp.serial();
    lastAllocation = lastChange;
    emptied |= length == 0;
    visible.resize(length);
    unsynced.add(new Write(length, new byte[0], stamp));
    return true;
  }

  boolean hasUnsynced() {
    return !unsynced.isEmpty();
  }

  /** Whether some unsynced write has yet to be given its place on the disk. */
  boolean awaitsAllocation() {
    return unsynced.stream()
        .anyMatch(write -> durable.firstUnallocated(write.position, write.end()) < write.end());
  }

  /** Saves the changes up to a serial number. */
  void sync(long upTo) {
    persistWhile(write -> write.stamp.serial() <= upTo);
  }

  /** Saves the changes that were made by a time. */
  void writeBack(long nanos) {
    persistWhile(write -> write.stamp.nanos() <= nanos);
  }

  /** Saves the changes of length up to a serial number, and what was written in a range by then. */
  void syncRange(long from, long to, long upTo) {
    if (from == 0 && to == Long.MAX_VALUE) {
      sync(upTo);
    } else {
      saveLengths(upTo);
      takeWrites(from, to, upTo).forEach(this::persist);
    }
  }

  /** Saves the changes of length up to a serial number, and none of the writes between them. */
  void saveLengths(long upTo) {
    List<Write> left = new ArrayList<>();
    for (Write write : unsynced) {
      if (write.isResize() && write.stamp.serial() <= upTo) {
        List<Write> earlier = left;
        left = new ArrayList<>();
        for (Write one : earlier) {
          one.addPart(0, write.position, left);
        }
        persist(write);
      } else {
        left.add(write);
      }
    }
    replaceUnsynced(left);
  }

  /** Saves the length that the writes up to a serial number give it, and not their data. */
  void allocate(long upTo) {
    for (Write write : unsynced) {
      if (write.stamp.serial() <= upTo && write.end() > durable.length()) {
        durable.resize(write.end());
      }
    }
  }

  /** After a failed sync the cache still shows the writes, but has stopped trying to save them. */
  void forgetWrites(long from, long to, long upTo) {
    takeWrites(from, to, upTo);
  }

  /** The same for every change, those of the length too. */
  void forgetUnsynced() {
    unsynced.clear();
  }

  /**
   * Gives up the changes that need a journal to have reached a serial number, as the power fails:
   * the new lengths from there on, and what was written beyond the old one.
   */
  void forgetAllocationsFrom(long serial) {
    List<Write> left = new ArrayList<>();
    long length = durable.length();
    long limit = length;
    for (Write write : unsynced) {
      if (write.stamp.serial() < serial) {
        length = Math.max(length, write.end());
        left.add(write);
      } else if (write.isResize()) {
        limit = Math.min(limit, write.position);
      } else {
        write.addPart(
            0, durable.firstUnallocated(write.position, Math.min(limit, write.end())), left);
      }
    }
    replaceUnsynced(left);
    visible.resize(length);
  }

  private List<Write> takeWrites(long from, long to, long upTo) {
    List<Write> taken = new ArrayList<>();
    List<Write> left = new ArrayList<>();
    for (Write write : unsynced) {
      if (write.isResize() || write.stamp.serial() > upTo) {
        left.add(write);
      } else {
        write.addPart(0, from, left);
        write.addPart(from, to, taken);
        write.addPart(to, Long.MAX_VALUE, left);
      }
    }
    replaceUnsynced(left);
    return taken;
  }

  private void persistWhile(Predicate<Write> due) {
    int count = 0;
    while (count < unsynced.size() && due.test(unsynced.get(count))) {
      persist(unsynced.get(count++));
    }
    unsynced.subList(0, count).clear();
  }

  private void replaceUnsynced(List<Write> writes) {
    unsynced.clear();
    unsynced.addAll(writes);
  }

  /** What is visible. It goes on changing with the file. */
  Content content() {
    return visible;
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

  @Override
  Inode copyContent() {
    FileNode copy = new FileNode(number());
    copy.emptied = emptied;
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
      if (write.isResize() && choices.nextBoolean()) {
        persist(write);
        stale.tailSet((write.position + Content.SECTOR - 1) / Content.SECTOR).clear();
      }
      for (int sector = 0; !write.isResize() && sector < write.sectors(); sector++) {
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
    if (write.isResize()) {
      durable.resize(write.position);
    } else {
      durable.write(write.position, write.bytes, 0, write.bytes.length);
    }
  }

  private void persistSector(Write write, int sector) {
    long base = (write.position / Content.SECTOR + sector) * Content.SECTOR;
    long from = Math.max(base, write.position);
    long to = Math.min(base + Content.SECTOR, write.end());
    durable.write(from, write.bytes, (int) (from - write.position), (int) (to - from));
  }
}
