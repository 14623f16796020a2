package dev.orrery.os.internal;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The system calls of one process for files and directories. {@link DescriptorCalls} reads, writes
 * and closes them. Any call that touches the disk can fail with {@code EIO}, and any that makes
 * something or makes it longer with {@code ENOSPC}.
 */
public final class FileCalls {
  private static final int PERMISSION_BITS = 0xfff;

  private static final class Listing extends OpenFile {
    final Iterator<String> names;

    Listing(List<String> names) {
      this.names = names.iterator();
    }
  }

  private final DescriptorTable table;
  private final FileSystem fileSystem;
  private final Memory memory;

  FileCalls(DescriptorTable table, FileSystem fileSystem, Memory memory) {
    this.table = table;
    this.fileSystem = fileSystem;
    this.memory = memory;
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

  /** Removes the name of a file. A file that is open lives on. */
  public void unlink(String path) throws ErrnoException {
    if (fileSystem.find(path) instanceof DirectoryNode) {
      throw new ErrnoException(Errno.EISDIR);
    }
    fileSystem.delete(path);
  }

  /** Removes an empty directory. */
  public void rmdir(String path) throws ErrnoException {
    if (fileSystem.find(path) instanceof FileNode) {
      throw new ErrnoException(Errno.ENOTDIR);
    }
    fileSystem.delete(path);
  }

  /** Removes a file or an empty directory, as remove(3) does. */
  public void remove(String path) throws ErrnoException {
    fileSystem.delete(path);
  }

  /** Renames atomically, replacing a file or an empty directory. */
  public void rename(String from, String to) throws ErrnoException {
    fileSystem.rename(from, to);
  }

  /** The normalised absolute form of a path that exists. */
  public String realpath(String path) throws ErrnoException {
    fileSystem.existing(path);
    return PathNames.absolute(path);
  }

  /** The target of a link. There are none, so this always fails. */
  public String readlink(String path) throws ErrnoException {
    fileSystem.existing(path);
    throw new ErrnoException(Errno.EINVAL);
  }

  // Attributes

  /** What lies at a path, if anything. Unlike {@link #stat}, it never reads the clock. */
  public @Nullable FileType typeOf(String path) {
    Inode inode = fileSystem.find(path);
    return inode == null ? null : FileType.of(inode);
  }

  /** The size of what lies at a path. Unlike {@link #stat}, it never reads the clock. */
  public long sizeOf(String path) throws ErrnoException {
    return FileSystem.length(fileSystem.existing(path));
  }

  /** Describes what lies at a path. */
  public Stat stat(String path) throws ErrnoException {
    return Stat.of(fileSystem.existing(path), fileSystem.attributes(path));
  }

  /** Describes what is open. */
  public Stat fstat(int fd) throws ErrnoException {
    DiskFile file = file(fd);
    return Stat.of(file.inode, file.attributes);
  }

  /** Whether a descriptor refers to a file or directory of the disk. */
  public boolean isOnDisk(int fd) {
    return table.find(fd) instanceof DiskFile;
  }

  /** Sets permissions, which are kept and never enforced. */
  public void chmod(String path, int permissions) throws ErrnoException {
    writableAttributes(path).permissions = permissions & PERMISSION_BITS;
  }

  /** The same for what is open. */
  public void fchmod(int fd, int permissions) throws ErrnoException {
    file(fd).attributes.permissions = permissions & PERMISSION_BITS;
  }

  /** Sets the time of the last change, in nanoseconds since the epoch. */
  public void utimens(String path, long modifiedNanos) throws ErrnoException {
    writableAttributes(path).modifiedNanos = modifiedNanos;
  }

  /** The same for what is open. */
  public void futimens(int fd, long modifiedNanos) throws ErrnoException {
    file(fd).attributes.modifiedNanos = modifiedNanos;
  }

  // Directories

  /** The names in a directory, sorted. */
  public List<String> list(String path) throws ErrnoException {
    return fileSystem.directory(path).names();
  }

  /** Opens a directory stream over names: those of {@link #list}, or some from another source. */
  public int openListing(List<String> names) {
    return table.add(new Listing(names));
  }

  /** The next name of a directory stream, or null at its end. */
  public @Nullable String readdir(int fd) throws ErrnoException {
    Iterator<String> names = table.get(fd, Listing.class).names;
    return names.hasNext() ? names.next() : null;
  }

  // Content

  /** Reads at a position, and returns a count or {@link DescriptorCalls#END_OF_FILE}. */
  public int pread(int fd, long position, byte[] into, int offset, int length)
      throws ErrnoException {
    return file(fd).readAt(position, into, offset, length);
  }

  /** Writes all the bytes at a position. If the disk is full, a part may land before it fails. */
  public void pwrite(int fd, long position, byte[] bytes, int offset, int length)
      throws ErrnoException {
    file(fd).writeAt(position, bytes, offset, length);
  }

  /** Where the next read or write will be. */
  public long position(int fd) throws ErrnoException {
    return file(fd).position;
  }

  /** Moves that place, even past the end. */
  public void seek(int fd, long position) throws ErrnoException {
    if (position < 0) {
      throw new ErrnoException(Errno.EINVAL);
    }
    file(fd).position = position;
  }

  /** Cuts a file short, or lengthens it with zeros. */
  public void ftruncate(int fd, long length) throws ErrnoException {
    file(fd).resize(length);
  }

  /** Makes a file's content, or a directory's names, durable. */
  public void fsync(int fd) throws ErrnoException {
    file(fd).sync();
  }

  // Mappings

  /** Maps a part of a file, and returns its address. A private mapping is only a copy. */
  public long mmap(int fd, long position, int length, boolean shared) throws ErrnoException {
    FileNode file = file(fd).file();
    fileSystem.writeBackMappings();
    Mapping mapping = new Mapping(table, memory, file, position, length);
    if (shared) {
      fileSystem.mappings.add(mapping);
    }
    return mapping.address;
  }

  /** Saves the stores to the mapping that starts at an address, and forgets it. */
  public void munmap(long address) {
    fileSystem.writeBackMappings();
    fileSystem.mappings.removeIf(
        mapping -> mapping.owner.equals(table) && mapping.address == address);
  }

  /** Makes durable the file whose mapping holds an address. */
  public void msync(long address) throws ErrnoException {
    for (Mapping mapping : List.copyOf(fileSystem.mappings)) {
      if (mapping.owner.equals(table) && mapping.contains(address)) {
        fileSystem.sync(mapping.file);
      }
    }
  }

  private Attributes writableAttributes(String path) throws ErrnoException {
    fileSystem.requireWritable(path);
    return fileSystem.attributes(path);
  }

  private DiskFile file(int fd) throws ErrnoException {
    return table.get(fd, DiskFile.class);
  }
}
