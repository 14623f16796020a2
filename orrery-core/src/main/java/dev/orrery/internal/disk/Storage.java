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
  }

  /** The largest file, which keeps a wild offset from exhausting the heap. */
  public static final long MAX_FILE_BYTES = 1L << 33;

  private final Gate gate;
  private Image image = new Image();
  private boolean written;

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
            });
    quiet.image = image;
    return quiet;
  }

  public Image image() {
    return image;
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

  public FileNode createFile(DirectoryNode parent, String name) throws IOException {
    return create(parent, name, new FileNode());
  }

  public DirectoryNode createDirectory(DirectoryNode parent, String name) throws IOException {
    return create(parent, name, new DirectoryNode());
  }

  /** Removes a name, which must exist. A file that is open lives on. */
  public void delete(DirectoryNode parent, String name) throws IOException {
    move(new Move(existing(parent, name), new Place(parent, name), null));
  }

  /** Renames atomically, replacing whatever had the new name. */
  public void rename(DirectoryNode from, String name, DirectoryNode to, String newName)
      throws IOException {
    move(new Move(existing(from, name), new Place(from, name), new Place(to, newName)));
  }

  /** Reads up to {@code count} bytes, and says how many there were. */
  public int read(FileNode file, long position, byte[] into, int offset, int count)
      throws IOException {
    failIfDue();
    return file.peek(position, into, offset, count);
  }

  public void write(FileNode file, long position, byte[] bytes, int offset, int count)
      throws IOException {
    checkSize(position, count);
    crashPoint("before write ", file);
    image.changes++;
    failIfDue();
    if (image.full && count > 0 && position + count > file.length()) {
      // Space runs out at a sector's end, so a part of the write may land.
      long sectors =
          gate.choices().nextLong((position % Content.SECTOR + count - 1) / Content.SECTOR + 1);
      long fits = sectors * Content.SECTOR - position % Content.SECTOR;
      file.write(position, bytes, offset, (int) Math.max(0, fits));
      throw new IOException("No space left on device");
    }
    file.write(position, bytes, offset, count);
    crashPoint("after write ", file);
  }

  public void resize(FileNode file, long length) throws IOException {
    checkSize(length, 0);
    crashPoint("before truncate ", file);
    image.changes++;
    failIfDue();
    file.resize(length);
    crashPoint("after truncate ", file);
  }

  /** Makes a file's content, or a directory's names, durable. */
  public void sync(Inode inode) throws IOException {
    crashPoint("before sync ", inode);
    if (image.failNextSync) {
      image.changes++;
      image.failNextSync = false;
      if (inode instanceof FileNode file) {
        file.forgetUnsynced();
      }
      throw new IOException("Sync failed: Input/output error");
    }
    if (inode instanceof FileNode file && file.hasUnsynced()) {
      image.changes++;
      file.sync();
    } else if (inode instanceof DirectoryNode directory) {
      image.sync(directory);
    }
    crashPoint("after sync ", inode);
  }

  /** From now on a power loss keeps a prefix of each file's unsynced writes, with no holes. */
  public void writeInOrder() {
    image.writesInOrder = true;
  }

  public void losePower(Choices choices) {
    image.losePower(choices);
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
    move(new Move(inode, null, new Place(parent, name)));
    return inode;
  }

  private void move(Move move) throws IOException {
    gate.crashPoint(() -> "before " + image.describe(move));
    failIfDue();
    image.move(move);
    gate.crashPoint(() -> "after " + image.describe(move));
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

  private static void checkSize(long position, int count) throws IOException {
    if (position < 0 || position > MAX_FILE_BYTES - count) {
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
