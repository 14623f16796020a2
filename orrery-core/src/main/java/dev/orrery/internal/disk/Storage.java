package dev.orrery.internal.disk;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Image.Move;
import dev.orrery.internal.disk.Image.Place;
import dev.orrery.trace.Step;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's disk at the level of inodes. Every change passes a gate, where a crash can strike. */
public final class Storage {
  /** Told before and after each change. */
  public interface Gate {
    /** A point at which a crash can strike, with words for it if one does. */
    void crashPoint(Supplier<String> place);

    /** Chance for a fault that is striking. */
    Choices choices();

    /** The time in nanoseconds, by no node's clock. */
    long trueTime();
  }

  /** The unit in which files take up room, and in which a part of one is synced. */
  public static final int BLOCK = 4096;

  /** The largest file, as on ext4. */
  public static final long MAX_FILE_BYTES = (1L << 44) - BLOCK;

  private final Gate gate;
  private Image image = new Image();
  private boolean written;
  private long slowNanos;
  private boolean writesAreSlow;

  public Storage(Gate gate) {
    this.gate = gate;
  }

  /** The same disk, for changes that are no part of the run: no crash strikes at them. */
  public Storage withoutCrashPoints() {
    Storage quiet =
        new Storage(
            new Gate() {
              @Override
              public void crashPoint(Supplier<String> place) {}

              @Override
              public Choices choices() {
                return gate.choices();
              }

              @Override
              public long trueTime() {
                return gate.trueTime();
              }
            });
    quiet.image = image;
    return quiet;
  }

  public Image image() {
    return image;
  }

  /** A copy of the disk as it is now, with its changes as old as they are now. */
  public Image snapshot() {
    return current().copy();
  }

  public void restore(Image image) {
    this.image = image;
  }

  /** A count that stays the same within a step for as long as the disk does. */
  public long changes() {
    return image.changes;
  }

  /** Whether its owner has changed it. Changes {@link #withoutCrashPoints} do not count. */
  public boolean wasWritten() {
    return written;
  }

  public DirectoryNode root() {
    return image.root;
  }

  /** What lies at a path whose parts are separated by {@code /}, if anything. */
  public @Nullable Inode find(String path) {
    return image.find(path, false);
  }

  /** The path of a directory from the root, ending in a slash; null if it has been deleted. */
  public @Nullable String pathOf(DirectoryNode directory) {
    String path = directory.equals(image.root) ? "" : Image.path(image.root, directory);
    return path == null ? null : "/" + path;
  }

  /** How many blocks all files take up. */
  public long blocksUsed() {
    return image.files().stream().distinct().mapToLong(FileNode::blocks).sum();
  }

  public FileNode createFile(DirectoryNode parent, String name) throws IOException {
    return create(parent, name, new FileNode(image.nextNumber()));
  }

  public DirectoryNode createDirectory(DirectoryNode parent, String name) throws IOException {
    return create(parent, name, new DirectoryNode(image.nextNumber()));
  }

  public SpecialNode createSpecial(
      DirectoryNode parent, String name, SpecialNode.Kind kind, String target) throws IOException {
    return create(parent, name, new SpecialNode(image.nextNumber(), kind, target));
  }

  /** Gives one more name to something that is no directory. */
  public void link(DirectoryNode parent, String name, Inode inode) throws IOException {
    create(parent, name, inode);
  }

  /** Removes a name, which must exist. A file that is open lives on. */
  public void delete(DirectoryNode parent, String name) throws IOException {
    move(existing(parent, name), new Place(parent, name), null);
  }

  /** Renames atomically, replacing whatever had the new name. */
  public void rename(DirectoryNode from, String name, DirectoryNode to, String newName)
      throws IOException {
    move(existing(from, name), new Place(from, name), new Place(to, newName));
  }

  /** Reads up to {@code count} bytes, and says how many there were. */
  public int read(FileNode file, long position, byte[] into, int offset, int count)
      throws IOException {
    failIfDue();
    return file.peek(position, into, offset, count);
  }

  /** Writes all the bytes. On a full disk one that grows the file fails, perhaps part-way. */
  public void write(FileNode file, long position, byte[] bytes, int offset, int count)
      throws IOException {
    checkSize(position, count, NamedFiles.MAX_FILE_BYTES);
    Timestamp stamp = begin("before write ", file);
    failIfDue();
    if (image.full && count > 0 && position + count > file.length()) {
      file.write(position, bytes, offset, drawPartThatFits(position, count), stamp);
      throw new IOException("No space left on device");
    }
    file.write(position, bytes, offset, count, stamp);
    crashPoint("after write ", file);
  }

  /**
   * Writes as write(2) does, and says how much. On a full disk that is only a part, or nothing, if
   * it grows the file or fills a hole.
   */
  public int writeSome(FileNode file, long position, byte[] bytes, int offset, int count)
      throws IOException {
    checkSize(position, count, MAX_FILE_BYTES);
    Timestamp stamp = begin("before write ", file);
    failIfDue();
    int fits = image.full ? file.allocatedBytes(position, count) : count;
    if (fits < count) {
      fits += drawPartThatFits(position + fits, count - fits);
    }
    file.write(position, bytes, offset, fits, stamp);
    crashPoint("after write ", file);
    return fits;
  }

  /** Takes what a program has stored in mapped memory. That has happened, and so cannot fail. */
  public void store(FileNode file, long position, byte[] bytes, int offset, int count) {
    file.write(position, bytes, offset, count, begin("before write ", file));
    crashPoint("after write ", file);
  }

  public void resize(FileNode file, long length) throws IOException {
    checkSize(length, 0, MAX_FILE_BYTES);
    Timestamp stamp = begin("before truncate ", file);
    failIfDue();
    image.resize(file, length, stamp);
    crashPoint("after truncate ", file);
  }

  /** Is told that a descriptor of a file has been closed, which ext4 acts on. */
  public void closed(FileNode file) {
    if (file.emptied) {
      current().closed(file);
    }
  }

  /** Makes a file's content, or a directory's names, durable. */
  public void sync(Inode inode) throws IOException {
    finishSync(beginSync(inode, 0, Long.MAX_VALUE, true));
  }

  /**
   * Begins to sync a directory, or the blocks of a file that a range touches. Nothing changes yet.
   *
   * @param metadata whether it is an fsync, and not an fdatasync
   */
  public Sync beginSync(Inode inode, long from, long to, boolean metadata) {
    boolean all = metadata || inode instanceof DirectoryNode;
    return new Sync(
        inode,
        from / BLOCK * BLOCK,
        to > MAX_FILE_BYTES ? Long.MAX_VALUE : (to + BLOCK - 1) / BLOCK * BLOCK,
        image.changes,
        all ? inode.lastChange : inode.lastAllocation);
  }

  /** Makes durable what a sync covers. */
  public void finishSync(Sync sync) throws IOException {
    crashPoint("before sync ", sync.inode());
    if (image.failNextSync) {
      image.failNextSync = false;
      current().fail(sync);
      throw new IOException("Sync failed: Input/output error");
    }
    current().finish(sync);
    crashPoint("after sync ", sync.inode());
  }

  /** From now on a power loss keeps a prefix of each file's unsynced writes, with no holes. */
  public void writeInOrder() {
    image.writesInOrder = true;
  }

  /** Sets what it promises of unsynced changes, of which it must have none yet. */
  public void promise(Durability durability) {
    image.promise(durability);
  }

  /** Discards some of what is not durable. */
  public void losePower(Choices choices) {
    current().losePower(choices);
  }

  /** The same, and lists in words what was discarded. */
  public List<String> losePowerAndList(Choices choices) {
    return LossReport.losePower(current(), choices);
  }

  /** Has each sync, and perhaps each write, take a time; or with 0 no longer. */
  public void slowDown(long nanos, boolean writesToo) {
    slowNanos = nanos;
    writesAreSlow = writesToo;
  }

  public boolean isSlow() {
    return slowNanos > 0;
  }

  /** For how long a slow disk holds up a sync, in nanoseconds. It is the caller that waits. */
  public long syncDelay() {
    return slowNanos;
  }

  /** The same for a write. */
  public long writeDelay() {
    return writesAreSlow ? slowNanos : 0;
  }

  public boolean isFull() {
    return image.full;
  }

  /** Whether this trouble would change anything. */
  public boolean canSuffer(Step.DiskFault.Trouble trouble) {
    return switch (trouble) {
      case FULL -> !image.full;
      case NOT_FULL -> image.full;
      case IO_ERROR -> !image.failNextIo;
      case SYNC_FAILURE -> !image.failNextSync;
      case BIT_FLIP -> !filesWithData().isEmpty();
    };
  }

  public void suffer(Step.DiskFault.Trouble trouble, Choices choices) {
    switch (trouble) {
      case FULL -> image.full = true;
      case NOT_FULL -> image.full = false;
      case IO_ERROR -> image.failNextIo = true;
      case SYNC_FAILURE -> image.failNextSync = true;
      case BIT_FLIP -> {
        FileNode file = choices.pick(filesWithData());
        file.flip(choices.nextLong(file.length() * 8));
      }
    }
  }

  /** Ends every trouble but the bits already flipped. */
  public void mend() {
    image.full = false;
    image.failNextIo = false;
    image.failNextSync = false;
  }

  private List<FileNode> filesWithData() {
    return image.files().stream().filter(file -> file.length() > 0).toList();
  }

  private <I extends Inode> I create(DirectoryNode parent, String name, I inode)
      throws IOException {
    if (parent.child(name) != null) {
      throw new FileAlreadyExistsException(name);
    } else if (image.full) {
      throw new IOException("No space left on device");
    }
    move(inode, null, new Place(parent, name));
    return inode;
  }

  private void move(Inode inode, @Nullable Place source, @Nullable Place target)
      throws IOException {
    Move move = new Move(inode, source, target, current().nextStamp());
    gate.crashPoint(() -> "before " + image.describe(move));
    failIfDue();
    image.move(move);
    gate.crashPoint(() -> "after " + image.describe(move));
  }

  /** The image, told the time if that matters to it. */
  private Image current() {
    if (image.durability() != Durability.POSIX) {
      image.now = gate.trueTime();
    }
    return image;
  }

  /** Passes the crash point before a change to a file, and stamps the change. */
  private Timestamp begin(String words, FileNode file) {
    crashPoint(words, file);
    Timestamp stamp = current().nextStamp();
    image.changes++;
    return stamp;
  }

  /** How much of a write lands on a full disk. Space runs out at a sector's end. */
  private int drawPartThatFits(long position, int count) {
    long sectors =
        gate.choices().nextLong((position % Content.SECTOR + count - 1) / Content.SECTOR + 1);
    return (int) Math.max(0, sectors * Content.SECTOR - position % Content.SECTOR);
  }

  private void crashPoint(String words, Inode inode) {
    written = true;
    gate.crashPoint(() -> words + image.describe(inode));
  }

  private static Inode existing(DirectoryNode parent, String name) throws NoSuchFileException {
    Inode inode = parent.child(name);
    if (inode == null) {
      throw new NoSuchFileException(name);
    }
    return inode;
  }

  private static void checkSize(long position, int count, long largest) throws IOException {
    if (position < 0 || position > largest - count) {
      throw new IOException(position < 0 ? "Negative offset" : "File too large");
    }
  }

  private void failIfDue() throws IOException {
    if (image.failNextIo) {
      image.failNextIo = false;
      image.changes++;
      throw new IOException("Input/output error");
    }
  }
}
