package dev.orrery.os.internal;

import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_EXCL;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;
import static dev.orrery.os.internal.PathNames.absolute;
import static dev.orrery.os.internal.PathNames.leaf;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The file system of one machine, over its simulated disk.
 *
 * <p>It guarantees what the disk does: synced content and synced names survive a power loss, and a
 * rename is atomic. It breaks as the disk does, with {@code ENOSPC} and {@code EIO}. It omits
 * links, owners, locks, devices, write-back by age and a working directory other than the root.
 * Listings are sorted, and attributes are never lost.
 */
final class FileSystem {
  private static final int FILE_PERMISSIONS = 0x1a4;
  private static final int DIRECTORY_PERMISSIONS = 0x1ed;
  private static final int UMASK = 0x12;
  private static final int DIRECTORY_LENGTH = 4096;

  /** The shared mappings of all processes. */
  final List<Mapping> mappings = new ArrayList<>();

  private final Platform platform;
  private final PersistentState state;
  private final MountOptions options;
  private final DiskDriver disk;
  private final SortedMap<String, Attributes> attributes;

  FileSystem(Platform platform, PersistentState state, MountOptions options) {
    this.platform = platform;
    this.state = state;
    this.options = options;
    this.disk = new DiskDriver(platform);
    this.attributes = state.attributes;
  }

  /** The disk, for a read or a change that must come after all stores to mapped memory so far. */
  DiskDriver diskAfterWriteBack() {
    writeBackMappings();
    return disk;
  }

  void writeBackMappings() {
    for (int i = 0; i < mappings.size(); i++) {
      try {
        mappings.get(i).writeBack(disk, mappings);
      } catch (ErrnoException ignored) {
        // As on Linux, a page that cannot be written back is lost without a word.
      }
    }
  }

  @Nullable Inode find(String path) {
    return disk.find(absolute(path));
  }

  Inode existing(String path) throws ErrnoException {
    Inode inode = find(path);
    if (inode == null) {
      parent(absolute(path));
      throw new ErrnoException(Errno.ENOENT);
    }
    return inode;
  }

  DirectoryNode directory(String path) throws ErrnoException {
    if (existing(path) instanceof DirectoryNode directory) {
      return directory;
    }
    throw new ErrnoException(Errno.ENOTDIR);
  }

  /** The attributes of what exists at a path. What no process has made gets them when asked. */
  Attributes attributes(String path) throws ErrnoException {
    int permissions = existing(path) instanceof FileNode ? FILE_PERMISSIONS : DIRECTORY_PERMISSIONS;
    return attributes.computeIfAbsent(absolute(path), unused -> newAttributes(permissions));
  }

  static long length(Inode inode) {
    return inode instanceof FileNode file ? file.length() : DIRECTORY_LENGTH;
  }

  DiskFile open(String given, int flags, int permissions) throws ErrnoException {
    String path = absolute(given);
    boolean creates = (flags & O_CREAT) != 0;
    if (OpenFlags.writes(flags) || creates) {
      requireWritable(path);
    }
    if (find(path) != null && creates && (flags & O_EXCL) != 0) {
      throw new ErrnoException(Errno.EEXIST);
    } else if (find(path) == null && creates) {
      DirectoryNode parent = parent(path);
      diskAfterWriteBack().createFile(parent, leaf(path));
      attributes.put(path, newAttributes(permissions & ~UMASK));
    }
    Inode inode = existing(path);
    if (inode instanceof DirectoryNode && OpenFlags.writes(flags)) {
      throw new ErrnoException(Errno.EISDIR);
    }
    DiskFile file = new DiskFile(this, inode, attributes(path), flags);
    if ((flags & O_TRUNC) != 0 && file.length() > 0) {
      file.resize(0);
    }
    return file;
  }

  void makeDirectory(String given, int permissions) throws ErrnoException {
    String path = absolute(given);
    requireWritable(path);
    if (find(path) != null) {
      throw new ErrnoException(Errno.EEXIST);
    }
    DirectoryNode parent = parent(path);
    diskAfterWriteBack().createDirectory(parent, leaf(path));
    attributes.put(path, newAttributes(permissions & ~UMASK));
  }

  void delete(String given) throws ErrnoException {
    String path = absolute(given);
    requireWritable(path);
    if (path.equals("/")
        || (existing(path) instanceof DirectoryNode directory && !directory.names().isEmpty())) {
      throw new ErrnoException(Errno.ENOTEMPTY);
    }
    DirectoryNode parent = parent(path);
    diskAfterWriteBack().delete(parent, leaf(path));
    attributes.remove(path);
  }

  void rename(String givenFrom, String givenTo) throws ErrnoException {
    String from = absolute(givenFrom);
    String to = absolute(givenTo);
    requireWritable(from);
    requireWritable(to);
    boolean movesDirectory = existing(from) instanceof DirectoryNode;
    Inode replaced = find(to);
    if (from.equals(to)) {
      return;
    } else if (to.startsWith(from + "/") || from.equals("/")) {
      throw new ErrnoException(Errno.EINVAL);
    } else if (replaced != null && movesDirectory != replaced instanceof DirectoryNode) {
      throw new ErrnoException(movesDirectory ? Errno.ENOTDIR : Errno.EISDIR);
    } else if (replaced instanceof DirectoryNode directory && !directory.names().isEmpty()) {
      throw new ErrnoException(Errno.ENOTEMPTY);
    }
    DirectoryNode source = parent(from);
    DirectoryNode target = parent(to);
    diskAfterWriteBack().rename(source, leaf(from), target, leaf(to));
    moveAttributes(from, to);
  }

  private void moveAttributes(String from, String to) {
    attributes.remove(to);
    // '0' is the character after '/', so this range holds all that lies beneath the path.
    for (String path : List.copyOf(attributes.subMap(from, from + '0').keySet())) {
      if (path.equals(from) || path.startsWith(from + "/")) {
        attributes.put(to + path.substring(from.length()), attributes.remove(path));
      }
    }
  }

  void sync(Inode inode) throws ErrnoException {
    diskAfterWriteBack().sync(inode);
    if (options.journaling()) {
      disk.syncAllDirectories();
    }
  }

  /** The wall clock, in nanoseconds. */
  long now() {
    Instant now = platform.wallClock();
    return now.getEpochSecond() * 1_000_000_000 + now.getNano();
  }

  void requireWritable(String path) throws ErrnoException {
    if (options.readOnly().test(absolute(path))) {
      throw new ErrnoException(Errno.EROFS);
    }
  }

  private Attributes newAttributes(int permissions) {
    return new Attributes(state.nextInode(), permissions, now());
  }

  private DirectoryNode parent(String path) throws ErrnoException {
    return directory(PathNames.parent(path));
  }
}
