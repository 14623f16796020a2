package dev.orrery.linux.internal.files;

import static dev.orrery.os.internal.ErrnoException.require;
import static dev.orrery.os.internal.OpenFlags.O_CLOEXEC;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_DIRECTORY;
import static dev.orrery.os.internal.OpenFlags.O_NOFOLLOW;
import static dev.orrery.os.internal.OpenFlags.O_RDONLY;
import static dev.orrery.os.internal.OpenFlags.O_RDWR;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.linux.internal.ptrace.Linux;
import dev.orrery.os.internal.DiskSpace;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.OpenFlags;
import dev.orrery.os.internal.PathNames;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Opens and describes real files for one life of a host. It never changes one that is not in
 * memory, and closes all at the end.
 */
public final class RealFiles implements AutoCloseable {
  static final int F_DUPFD_CLOEXEC = 1030;

  private static final int AT_FDCWD = -100;
  private static final int AT_SYMLINK_NOFOLLOW = 0x100;
  private static final int LONGEST_PATH = 4096;
  private static final int OWNER_READS_AND_WRITES = 0x180;

  // The offsets of the fields of a struct stat.
  private static final int INODE = 8;
  private static final int MODE = 24;
  private static final int SIZE = 48;
  private static final int MODIFIED = 88;

  private record Identity(long device, long inode) {}

  private final Arena arena = Arena.ofAuto();
  private final MemorySegment name = arena.allocate(LONGEST_PATH);
  private final MemorySegment answer = arena.allocate(LONGEST_PATH, Long.BYTES);
  private final Set<RealFile> open = new LinkedHashSet<>();

  /** Real inode numbers differ between machines, so files are numbered as they are met. */
  private final Map<Identity, Long> inodes = new HashMap<>();

  private long memoryFiles;

  /** Describes a real file. It keeps its time of change, by which programs judge their caches. */
  public FileStatus status(String path, boolean follow) throws ErrnoException {
    Linux.answer(
        "newfstatat", AT_FDCWD, stage(path), answer.address(), follow ? 0 : AT_SYMLINK_NOFOLLOW);
    Identity identity = new Identity(answer.get(JAVA_LONG, 0), answer.get(JAVA_LONG, INODE));
    long inode = inodes.computeIfAbsent(identity, _ -> inodes.size() + 1L);
    int mode = answer.get(JAVA_INT, MODE);
    long size =
        (mode & FileStatus.TYPE_BITS) == FileStatus.DIRECTORY
            ? DiskSpace.BLOCK
            : answer.get(JAVA_LONG, SIZE);
    long time = TimeUnit.SECONDS.toNanos(answer.get(JAVA_LONG, MODIFIED));
    return new FileStatus(FileStatus.MOUNTED, inode, 1, mode, size, time, time, time);
  }

  /** Opens a real file or directory to be read. */
  public RealFile open(String path, int flags) throws ErrnoException {
    require(!OpenFlags.writes(flags) && (flags & (O_CREAT | O_TRUNC)) == 0, Errno.EROFS);
    FileStatus status = status(path, true);
    // Opening a device or a pipe would have an effect outside.
    require(
        status.type() == FileStatus.REGULAR || status.type() == FileStatus.DIRECTORY, Errno.EACCES);
    int fd =
        (int)
            Linux.answer(
                "open", stage(path), O_RDONLY | O_CLOEXEC | (flags & (O_DIRECTORY | O_NOFOLLOW)));
    return register(fd, PathNames.absolute(path), O_RDONLY, status);
  }

  /** The target of a real symbolic link. */
  public String readLink(String path) throws ErrnoException {
    long length = Linux.answer("readlink", stage(path), answer.address(), LONGEST_PATH);
    return new String(answer.asSlice(0, length).toArray(JAVA_BYTE), UTF_8);
  }

  /**
   * The names in a real directory, sorted. What Orrery itself saves there is left out, since saving
   * a trace would otherwise change the run that it records.
   */
  public static List<String> list(String path) throws ErrnoException {
    String[] names = new File(path).list();
    require(names != null, Errno.ENOTDIR);
    return Stream.of(requireNonNull(names))
        .filter(name -> !name.equals("orrery-out") && !name.startsWith(".orrery-"))
        .sorted()
        .toList();
  }

  /** Opens a directory that is made up, whose entries the caller knows by its path. */
  public RealFile listing(String path) {
    return register(Linux.memoryFile(0), path, O_RDONLY, FileStatus.MADE_UP_DIRECTORY);
  }

  /** Makes a file in memory. */
  public RealFile inMemory(long size) {
    FileStatus status =
        FileStatus.inMemory(++memoryFiles, FileStatus.REGULAR | OWNER_READS_AND_WRITES, size);
    return register(Linux.memoryFile(size), "", O_RDWR, status);
  }

  /** Makes one with some content, to be read. */
  public RealFile inMemory(byte[] content) throws ErrnoException {
    RealFile writer = inMemory(0);
    writer.write(content, 0, content.length);
    RealFile reader = writer.reopen(O_RDONLY);
    writer.close();
    return reader;
  }

  @Override
  public void close() {
    List.copyOf(open).forEach(RealFile::close);
  }

  RealFile register(int fd, String path, int accessMode, FileStatus status) {
    RealFile file = new RealFile(this, fd, path, accessMode, status);
    open.add(file);
    return file;
  }

  void release(RealFile file) {
    if (open.remove(file)) {
      Linux.call("close", file.realDescriptor());
    }
  }

  long sizeOf(int fd) {
    Linux.must("fstat", fd, answer.address());
    return answer.get(JAVA_LONG, SIZE);
  }

  private long stage(String path) throws ErrnoException {
    require(path.getBytes(UTF_8).length < LONGEST_PATH, Errno.ENAMETOOLONG);
    name.setString(0, path);
    return name.address();
  }
}
