package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_DIRECTORY;
import static dev.orrery.os.internal.OpenFlags.O_EXCL;
import static dev.orrery.os.internal.OpenFlags.O_NOFOLLOW;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;
import dev.orrery.internal.util.values.Mix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The tree of names of one machine, over its simulated disk.
 *
 * <p>It guarantees what the disk does: synced content and synced names survive a power loss, so do
 * old ones, and a rename is atomic. It breaks as the disk does, with {@code ENOSPC} and {@code
 * EIO}. It omits locks, extended attributes, mounts and a working directory other than the root.
 * Attributes are never lost.
 */
final class FileSystem {
  private static final int UMASK = 0x12;

  final Mappings mappings = new Mappings(this);
  final Watches watches = new Watches();
  final Metadata metadata;
  final DiskDriver disk;

  private final Platform platform;
  private final PersistentState state;
  private final MountOptions options;

  FileSystem(Platform platform, PersistentState state, MountOptions options) {
    this.platform = platform;
    this.state = state;
    this.options = options;
    this.disk = new DiskDriver(platform);
    this.metadata = new Metadata(platform);
  }

  /** The disk, for a read or a change that must come after all stores to mapped memory so far. */
  DiskDriver diskAfterWriteBack() {
    writeBackMappings();
    return disk;
  }

  void writeBackMappings() {
    mappings.writeBack();
  }

  Lookup lookUp(String path, Lookup.Last mode) throws ErrnoException {
    return Lookup.of(disk.storage.root(), path, mode);
  }

  /** The same for a path at which something is to be changed. */
  Lookup lookUpWritable(String path, Lookup.Last mode) throws ErrnoException {
    require(!options.readOnly().test(PathNames.absolute(path)), Errno.EROFS);
    return lookUp(path, mode);
  }

  /** The names in a directory, in the order of their hashes as on ext4. Each disk has its own. */
  List<String> list(DirectoryNode directory) {
    long seed = state.listingSeed(platform.random());
    List<String> names = new ArrayList<>(directory.names());
    names.sort(Comparator.comparingLong(name -> Mix.of(seed, name)));
    return names;
  }

  DiskFile open(String path, int flags, int permissions) throws ErrnoException {
    boolean creates = (flags & O_CREAT) != 0;
    boolean exclusive = creates && (flags & O_EXCL) != 0;
    boolean changes = creates || OpenFlags.writes(flags) || (flags & O_TRUNC) != 0;
    Lookup.Last mode =
        exclusive
            ? Lookup.Last.ENTRY
            : (flags & O_NOFOLLOW) != 0 ? Lookup.Last.STAY : Lookup.Last.FOLLOW;
    Lookup at = changes ? lookUpWritable(path, mode) : lookUp(path, mode);
    require(!(creates && at.endsInSlash() && at.isEntry()), Errno.EISDIR);
    if (creates && at.find() == null) {
      Inode made = diskAfterWriteBack().createFile(at.parent(), at.name());
      created(at, made, permissions & ~UMASK);
      return new DiskFile(this, made, at, flags);
    }
    require(!exclusive, Errno.EEXIST);
    Inode inode = at.existing();
    FileType type = FileType.of(inode);
    require(type == FileType.DIRECTORY || (flags & O_DIRECTORY) == 0, Errno.ENOTDIR);
    require(type != FileType.DIRECTORY || !changes, Errno.EISDIR);
    require(type != FileType.LINK, Errno.ELOOP);
    require(type != FileType.SOCKET, Errno.ENXIO);
    if (inode instanceof SpecialNode text && type == FileType.REGULAR) {
      require(!OpenFlags.writes(flags) && (flags & O_TRUNC) == 0, Errno.EROFS);
      return new TextFile(this, text, at, flags);
    } else if (inode instanceof SpecialNode device) {
      return new DeviceFile(this, device, at, flags, platform.random());
    }
    DiskFile file = new DiskFile(this, inode, at, flags);
    if ((flags & O_TRUNC) != 0) {
      file.resize(0);
    }
    return file;
  }

  void makeDirectory(String path, int permissions) throws ErrnoException {
    Lookup at = lookUpWritable(path, Lookup.Last.ENTRY);
    require(at.find() == null, Errno.EEXIST);
    created(at, diskAfterWriteBack().createDirectory(at.parent(), at.name()), permissions & ~UMASK);
  }

  /** Makes a symbolic link, or the file of a socket. */
  SpecialNode makeSpecial(String path, SpecialNode.Kind kind, String target) throws ErrnoException {
    Lookup at = vacant(path);
    SpecialNode made = diskAfterWriteBack().createSpecial(at.parent(), at.name(), kind, target);
    created(at, made, FileType.of(made).usualPermissions);
    return made;
  }

  void link(String existing, String path) throws ErrnoException {
    Inode inode = lookUpWritable(existing, Lookup.Last.STAY).existing();
    Lookup at = vacant(path);
    require(!(inode instanceof DirectoryNode), Errno.EPERM);
    diskAfterWriteBack().link(at.parent(), at.name(), inode);
    metadata.entryChanged(at.parent(), inode);
    watches.linksChanged(inode);
    watches.created(at, inode);
  }

  void unlink(String path) throws ErrnoException {
    Lookup at = lookUpWritable(path, Lookup.Last.ENTRY);
    Inode inode = at.existing();
    require(!(inode instanceof DirectoryNode), Errno.EISDIR);
    delete(at, inode);
  }

  void removeDirectory(String path) throws ErrnoException {
    Lookup at = lookUpWritable(path, Lookup.Last.ENTRY);
    require(!at.name().isEmpty(), Errno.EBUSY);
    require(at.isEntry(), at.name().equals(".") ? Errno.EINVAL : Errno.ENOTEMPTY);
    if (!(at.existing() instanceof DirectoryNode directory)) {
      throw new ErrnoException(Errno.ENOTDIR);
    }
    require(directory.isEmpty(), Errno.ENOTEMPTY);
    delete(at, directory);
  }

  void rename(String fromPath, String toPath) throws ErrnoException {
    Lookup from = lookUpWritable(fromPath, Lookup.Last.ENTRY);
    Lookup to = lookUpWritable(toPath, Lookup.Last.ENTRY);
    require(from.isEntry() && to.isEntry(), Errno.EBUSY);
    Inode inode = from.existing();
    Inode replaced = to.find();
    boolean isDirectory = inode instanceof DirectoryNode;
    require(isDirectory || !to.endsInSlash(), Errno.ENOTDIR);
    require(!to.directories().contains(inode), Errno.EINVAL);
    require(!from.directories().contains(replaced), Errno.ENOTEMPTY);
    if (inode.equals(replaced)) {
      return;
    } else if (replaced instanceof DirectoryNode directory) {
      require(isDirectory, Errno.EISDIR);
      require(directory.isEmpty(), Errno.ENOTEMPTY);
    } else {
      require(replaced == null || !isDirectory, Errno.ENOTDIR);
    }
    diskAfterWriteBack().rename(from.parent(), from.name(), to.parent(), to.name());
    metadata.entryChanged(from.parent(), inode);
    metadata.entryChanged(to.parent(), replaced == null ? inode : replaced);
    watches.moved(from, to, inode);
  }

  private Lookup vacant(String path) throws ErrnoException {
    Lookup at = lookUpWritable(path, Lookup.Last.ENTRY);
    require(at.find() == null, Errno.EEXIST);
    require(!at.endsInSlash(), Errno.ENOENT);
    return at;
  }

  private void created(Lookup at, Inode inode, int permissions) {
    metadata.created(at.parent(), inode, permissions);
    watches.created(at, inode);
  }

  private void delete(Lookup at, Inode inode) throws ErrnoException {
    diskAfterWriteBack().delete(at.parent(), at.name());
    metadata.entryChanged(at.parent(), inode);
    watches.deleted(at, inode);
  }
}
