package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.disk.Sync;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The system calls of one process for files and directories. {@link DescriptorCalls} reads, writes
 * and closes them, and {@link MemoryCalls} maps them. Any call that touches the disk can fail with
 * {@code EIO}, and any that needs room on it with {@code ENOSPC}.
 *
 * <p>No call waits for a slow disk. A runtime asks for {@link #writeDelay} or {@link #syncDelay},
 * and suspends its thread: before a write, or between the two halves of a sync.
 */
public final class FileCalls {
  private static final int EXECUTE_BITS = 0x49;

  /** A directory stream over names from outside the disk. */
  private static final class Listing extends OpenFile {
    final Iterator<String> names;

    Listing(List<String> names) {
      this.names = names.iterator();
    }
  }

  private final DescriptorTable table;
  private final FileSystem fileSystem;
  private final Metadata metadata;
  private final WaitQueue waitQueue;

  FileCalls(DescriptorTable table, FileSystem fileSystem, WaitQueue waitQueue) {
    this.table = table;
    this.fileSystem = fileSystem;
    this.metadata = fileSystem.metadata;
    this.waitQueue = waitQueue;
  }

  // Paths

  /** Opens a file or directory with {@link OpenFlags}, and returns its descriptor. */
  public int open(String path, int flags, int permissions) throws ErrnoException {
    return table.add(fileSystem.open(path, flags, permissions));
  }

  /** Makes a directory. */
  public void mkdir(String path, int permissions) throws ErrnoException {
    fileSystem.makeDirectory(path, permissions);
  }

  /** Gives a file one more name. */
  public void link(String existing, String path) throws ErrnoException {
    fileSystem.link(existing, path);
  }

  /** Makes a symbolic link, whose target need not exist. */
  public void symlink(String target, String path) throws ErrnoException {
    Lookup.checkText(target);
    fileSystem.makeSpecial(path, SpecialNode.Kind.SYMBOLIC_LINK, target);
  }

  /** Removes a name of a file. A file that is open lives on. */
  public void unlink(String path) throws ErrnoException {
    fileSystem.unlink(path);
  }

  /** Removes an empty directory. */
  public void rmdir(String path) throws ErrnoException {
    fileSystem.removeDirectory(path);
  }

  /** Removes a file or an empty directory, as remove(3) does. */
  public void remove(String path) throws ErrnoException {
    if (fileSystem.lookUpWritable(path, Lookup.Last.ENTRY).inode() instanceof DirectoryNode) {
      rmdir(path);
    } else {
      unlink(path);
    }
  }

  /** Renames atomically, replacing a file or an empty directory. */
  public void rename(String from, String to) throws ErrnoException {
    fileSystem.rename(from, to);
  }

  /** The absolute form, with no links or dots, of a path that exists. */
  public String realpath(String path) throws ErrnoException {
    Lookup at = fileSystem.lookUp(path, Lookup.Last.FOLLOW);
    at.existing();
    return at.realPath();
  }

  /** The target of a symbolic link. */
  public String readlink(String path) throws ErrnoException {
    Inode inode = existing(path, false);
    require(FileType.of(inode) == FileType.LINK, Errno.EINVAL);
    return ((SpecialNode) inode).target();
  }

  /** The whole path for one that starts at an open directory, as those of openat(2) do. */
  public String pathAt(int directory, String path) throws ErrnoException {
    if (path.startsWith("/") || path.isEmpty()) {
      return path;
    }
    String start = fileSystem.disk.storage.pathOf(asDirectory(file(directory).inode));
    require(start != null, Errno.ENOENT);
    return start + path;
  }

  // Attributes

  /** What a path leads to, if anything. Unlike {@link #stat}, it never reads the clock. */
  public @Nullable FileType typeOf(String path) {
    try {
      return FileType.of(existing(path, true));
    } catch (ErrnoException e) {
      return null;
    }
  }

  /** The size of what a path leads to. Unlike {@link #stat}, it never reads the clock. */
  public long sizeOf(String path) throws ErrnoException {
    return Stat.sizeOf(existing(path, true));
  }

  /** Checks that a path exists. Root may do anything with it but run what nobody may. */
  public void access(String path, boolean toExecute) throws ErrnoException {
    Inode inode = existing(path, true);
    require(
        !toExecute
            || inode instanceof DirectoryNode
            || (metadata.of(inode).permissions() & EXECUTE_BITS) != 0,
        Errno.EACCES);
  }

  /** Describes what lies at a path, or with {@code follow} at the end of a link there. */
  public Stat stat(String path, boolean follow) throws ErrnoException {
    return describe(existing(path, follow));
  }

  /** Describes what is open. */
  public Stat fstat(int fd) throws ErrnoException {
    return describe(file(fd).inode);
  }

  /** The size of what is open. */
  public long sizeOf(int fd) throws ErrnoException {
    return Stat.sizeOf(file(fd).inode);
  }

  /** What a descriptor refers to, if that has a place in the file system. */
  public @Nullable FileType typeOf(int fd) {
    return table.find(fd) instanceof DiskFile file ? FileType.of(file.inode) : null;
  }

  /** The size of the disk, and how much of it is free. */
  public DiskSpace statvfs() {
    return fileSystem.disk.space();
  }

  /** Sets permissions, which are kept and never enforced. */
  public void chmod(String path, int permissions) throws ErrnoException {
    change(path, true, inode -> metadata.setPermissions(inode, permissions));
  }

  /** The same for what is open. */
  public void fchmod(int fd, int permissions) throws ErrnoException {
    change(fd, inode -> metadata.setPermissions(inode, permissions));
  }

  /** Sets the owner and the group, unless their number is -1. */
  public void chown(String path, boolean follow, int user, int group) throws ErrnoException {
    change(path, follow, inode -> metadata.setOwner(inode, user, group));
  }

  /** The same for what is open. */
  public void fchown(int fd, int user, int group) throws ErrnoException {
    change(fd, inode -> metadata.setOwner(inode, user, group));
  }

  /** Sets two times, in nanoseconds since the epoch. */
  public void utimens(String path, boolean follow, long accessed, long modified)
      throws ErrnoException {
    change(path, follow, inode -> metadata.setTimes(inode, accessed, modified));
  }

  /** The same for what is open. */
  public void futimens(int fd, long accessed, long modified) throws ErrnoException {
    change(fd, inode -> metadata.setTimes(inode, accessed, modified));
  }

  // Directories

  /** The names in a directory, in an order that is this disk's own. */
  public List<String> list(String path) throws ErrnoException {
    return fileSystem.list(asDirectory(existing(path, true)));
  }

  /** Opens a directory stream over names from another source. */
  public int openListing(List<String> names) {
    return table.add(new Listing(names));
  }

  /**
   * Opens an open directory once more. Unlike with dup(2), each has its own place in the listing.
   */
  public int reopenDirectory(int fd) throws ErrnoException {
    DiskFile old = file(fd);
    return table.add(new DiskFile(fileSystem, asDirectory(old.inode), old.openedAt, old.flags));
  }

  /** The next name of an open directory, or null at its end. Changes after the first go unseen. */
  public @Nullable String readdir(int fd) throws ErrnoException {
    Iterator<String> names =
        table.get(fd) instanceof Listing listing ? listing.names : listingOf(file(fd));
    return names.hasNext() ? names.next() : null;
  }

  /** Opens an inotify(7) instance, from which a read takes whole events. */
  public int inotifyInit() {
    return table.add(fileSystem.watches.open(waitQueue));
  }

  /** Watches what a path leads to for the events of a mask, and returns the watch's number. */
  public int inotifyAddWatch(int fd, String path, int mask) throws ErrnoException {
    Inotify instance = table.get(fd, Inotify.class);
    require(mask != 0, Errno.EINVAL);
    return instance.add(existing(path, true), mask);
  }

  /** Watches something from outside the disk, which never changes. */
  public int inotifyAddIdleWatch(int fd, String path) throws ErrnoException {
    return table.get(fd, Inotify.class).addIdle(path);
  }

  /** Ends a watch. */
  public void inotifyRemoveWatch(int fd, int watch) throws ErrnoException {
    table.get(fd, Inotify.class).remove(watch);
  }

  // Content

  /** Reads at a position, and returns a count or {@link DescriptorCalls#END_OF_FILE}. */
  public int pread(int fd, long position, byte[] into, int offset, int length)
      throws ErrnoException {
    return file(fd).readAt(position, into, offset, length);
  }

  /** Writes at a position, and returns a count, which is short if the disk is full. */
  public int pwrite(int fd, long position, byte[] bytes, int offset, int length)
      throws ErrnoException {
    return file(fd).writeAt(position, bytes, offset, length);
  }

  /** Sets or clears {@code O_APPEND}. */
  public void setAppending(int fd, boolean appends) throws ErrnoException {
    DiskFile file = file(fd);
    file.flags = (file.flags & ~OpenFlags.O_APPEND) | (appends ? OpenFlags.O_APPEND : 0);
  }

  /** Where the next read or write will be. */
  public long position(int fd) throws ErrnoException {
    return file(fd).position;
  }

  /** Moves that place, even past the end. */
  public void seek(int fd, long position) throws ErrnoException {
    require(position >= 0 && position <= Storage.MAX_FILE_BYTES, Errno.EINVAL);
    file(fd).seek(position);
  }

  /** Cuts a file short, or lengthens it with a hole. */
  public void ftruncate(int fd, long length) throws ErrnoException {
    DiskFile file = file(fd);
    require(
        length >= 0 && file.inode instanceof FileNode && OpenFlags.writes(file.flags),
        Errno.EINVAL);
    file.resize(length);
  }

  // Syncing

  /** Begins an fsync(2), or without {@code withMetadata} an fdatasync(2). */
  public Sync beginSync(int fd, boolean withMetadata) throws ErrnoException {
    if (!(table.get(fd) instanceof DiskFile file) || file instanceof DeviceFile) {
      throw new ErrnoException(Errno.EINVAL);
    }
    Storage storage = fileSystem.diskAfterWriteBack().storage;
    return storage.beginSync(file.inode, 0, Long.MAX_VALUE, withMetadata);
  }

  /** Makes durable what a file or directory held when its sync began. */
  public void finishSync(Sync sync) throws ErrnoException {
    fileSystem.diskAfterWriteBack().finishSync(sync);
  }

  /** Makes everything on the disk durable: sync(2). */
  public void syncAll() throws ErrnoException {
    syncTree(fileSystem.diskAfterWriteBack().storage.root());
  }

  private void syncTree(Inode inode) throws ErrnoException {
    if (inode instanceof DirectoryNode directory) {
      for (String name : directory.names()) {
        syncTree(requireNonNull(directory.child(name)));
      }
    }
    if (!(inode instanceof SpecialNode)) {
      finishSync(fileSystem.disk.storage.beginSync(inode, 0, Long.MAX_VALUE, true));
    }
  }

  /** Whether each write to a descriptor is also a sync. */
  public boolean syncsEachWrite(int fd) {
    return table.find(fd) instanceof DiskFile file && file.syncsEachWrite();
  }

  /** For how many nanoseconds a slow disk now holds up a sync. */
  public long syncDelay() {
    return fileSystem.disk.storage.syncDelay();
  }

  /** The same for a plain write to a descriptor. */
  public long writeDelay(int fd) {
    return typeOf(fd) == FileType.REGULAR ? fileSystem.disk.storage.writeDelay() : 0;
  }

  private Stat describe(Inode inode) {
    fileSystem.writeBackMappings();
    return Stat.of(inode, metadata.of(inode));
  }

  private Iterator<String> listingOf(DiskFile directory) throws ErrnoException {
    if (directory.listing == null) {
      directory.listing = fileSystem.list(asDirectory(directory.inode)).iterator();
    }
    return directory.listing;
  }

  private void change(String path, boolean follow, Consumer<Inode> change) throws ErrnoException {
    Lookup at = fileSystem.lookUpWritable(path, follow ? Lookup.Last.FOLLOW : Lookup.Last.STAY);
    change(at, at.existing(), change);
  }

  private void change(int fd, Consumer<Inode> change) throws ErrnoException {
    change(file(fd).openedAt, file(fd).inode, change);
  }

  private void change(Lookup at, Inode inode, Consumer<Inode> change) {
    fileSystem.writeBackMappings();
    change.accept(inode);
    fileSystem.watches.touched(at, inode, Inotify.IN_ATTRIB);
  }

  private Inode existing(String path, boolean follow) throws ErrnoException {
    return fileSystem.lookUp(path, follow ? Lookup.Last.FOLLOW : Lookup.Last.STAY).existing();
  }

  private static DirectoryNode asDirectory(Inode inode) throws ErrnoException {
    require(inode instanceof DirectoryNode, Errno.ENOTDIR);
    return (DirectoryNode) inode;
  }

  private DiskFile file(int fd) throws ErrnoException {
    return table.get(fd, DiskFile.class);
  }
}
