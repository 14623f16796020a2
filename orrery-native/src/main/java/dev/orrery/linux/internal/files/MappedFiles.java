package dev.orrery.linux.internal.files;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.disk.Sync;
import dev.orrery.linux.internal.ptrace.Linux;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileType;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.MapMode;
import dev.orrery.os.internal.Memory;
import dev.orrery.os.internal.OsProcess;
import dev.orrery.os.internal.Stat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of the simulated disk that processes have mapped. Each has a twin in real memory, which
 * is what they map, and which the kernel keeps up to date as one mapping of its own. Stores cannot
 * be seen as they happen, so a twin that can be written is compared with a copy.
 */
public final class MappedFiles implements Memory, AutoCloseable {
  private static final int LEAST_GROWTH = 1 << 16;
  private static final int LARGEST_PART = 1 << 28;
  private static final int PAGE = 4096;

  // A twin is as long as its file, holes and all, since a mapping can grow by a call that is not
  // seen.
  private static final long MOST_GB_WRITABLE = 1;
  private static final long MOST_GB_READABLE = 64;

  /** A stretch of a twin, and if it can be written what it held when it was last compared. */
  private record Part(MemorySegment view, @Nullable MemorySegment copy) {}

  private static final class Twin {
    final RealFile file;
    final List<Long> addresses = new ArrayList<>();
    long length;
    boolean writable;

    Twin(RealFile file) {
      this.file = file;
    }
  }

  private final RealFiles real;
  private final OsProcess holder;
  private final Map<Long, Twin> byInode = new HashMap<>();
  private final TreeMap<Long, Part> parts = new TreeMap<>();

  /** Those that can be written, in an order that does not depend on their addresses. */
  private final List<Part> writable = new ArrayList<>();

  /** The twin that the kernel is about to ask for memory for. */
  private @Nullable Twin growing;

  public MappedFiles(Kernel kernel, RealFiles real) {
    this.real = real;
    this.holder = kernel.spawn(3, (_, _, _) -> {}, (_, _, _) -> {}, this);
  }

  /** The twin of a file that a process has open. */
  public RealFile twinOf(OsProcess process, int fd, boolean toWrite) throws ErrnoException {
    Stat stat = process.files().fstat(fd);
    require(stat.type() == FileType.REGULAR, Errno.ENODEV);
    Twin twin = byInode.computeIfAbsent(stat.inode(), _ -> new Twin(real.inMemory(0)));
    if (toWrite && !twin.writable) {
      twin.addresses.forEach(this::unmap);
      twin.addresses.clear();
      twin.length = 0;
      twin.writable = true;
    }
    cover(twin, process, fd);
    return twin.file;
  }

  /** Is told that a file may have grown. */
  public void changed(OsProcess process, int fd) throws ErrnoException {
    if (!byInode.isEmpty() && process.files().typeOf(fd) == FileType.REGULAR) {
      Twin twin = byInode.get(process.files().fstat(fd).inode());
      if (twin != null) {
        cover(twin, process, fd);
      }
    }
  }

  /** Tells the kernel of the stores since the last time. */
  public void findStores() {
    for (Part part : writable) {
      MemorySegment copy = requireNonNull(part.copy);
      long size = copy.byteSize();
      for (long at = 0; at < size; at += PAGE) {
        long same = MemorySegment.mismatch(part.view, at, size, copy, at, size);
        if (same < 0) {
          break;
        }
        at += same / PAGE * PAGE;
        MemorySegment.copy(part.view, at, copy, at, PAGE);
        holder.mappings().markStore(part.view.address() + at, PAGE);
      }
    }
  }

  /** Begins an msync(2) of a range of the twin that has a real inode number. */
  public List<Sync> beginSync(long realInode, long position, long length) {
    List<Sync> syncs = new ArrayList<>();
    byInode.values().stream()
        .filter(twin -> twin.writable && realInodeOf(twin) == realInode)
        .findAny()
        .ifPresent(
            twin -> {
              long start = 0;
              for (long address : twin.addresses) {
                long size = requireNonNull(parts.get(address)).view.byteSize();
                long from = Math.max(position, start);
                long to = Math.min(position + length, start + size);
                if (from < to) {
                  holder
                      .mappings()
                      .beginSync(address + from - start, to - from)
                      .ifPresent(syncs::add);
                }
                start += size;
              }
            });
    return syncs;
  }

  @Override
  public long allocate(int length) {
    Twin twin = requireNonNull(growing);
    MemorySegment view = Linux.map(twin.file.realDescriptor(), twin.length, length);
    Part part = new Part(view, twin.writable ? MemorySegment.ofArray(new byte[length]) : null);
    parts.put(view.address(), part);
    if (twin.writable) {
      writable.add(part);
    }
    return view.address();
  }

  @Override
  public byte[] read(long address, int length) {
    Part part = partAt(address);
    return part.view.asSlice(address - part.view.address(), length).toArray(JAVA_BYTE);
  }

  @Override
  public void write(long address, byte[] bytes, int offset, int length) {
    if (length > 0) {
      Part part = partAt(address);
      long at = address - part.view.address();
      MemorySegment.copy(bytes, offset, part.view, JAVA_BYTE, at, length);
      if (part.copy != null) {
        MemorySegment.copy(bytes, offset, part.copy, JAVA_BYTE, at, length);
      }
    }
  }

  /** Forgets all, with the stores that have not been found. */
  @Override
  public void close() {
    holder.exit();
    parts.values().forEach(part -> Linux.unmap(part.view));
    parts.clear();
    writable.clear();
  }

  private void cover(Twin twin, OsProcess process, int fd) throws ErrnoException {
    long size = process.files().sizeOf(fd);
    long mostGb = twin.writable ? MOST_GB_WRITABLE : MOST_GB_READABLE;
    if (size > mostGb << 30) {
      throw new UnsupportedException(
          "a mapped%s file of more than %d GB"
              .formatted(twin.writable ? " and writable" : "", mostGb));
    }
    while (twin.length < size) {
      long wanted = Math.max(size - twin.length, twin.length / 4);
      int length = (int) Math.min(LARGEST_PART, Math.ceilDiv(wanted, LEAST_GROWTH) * LEAST_GROWTH);
      twin.file.resize(Math.max(twin.file.status().size(), twin.length + length));
      growing = twin;
      int borrowed = holder.table().duplicate(process.table().description(fd), 0);
      try {
        twin.addresses.add(
            holder
                .mappings()
                .mmap(
                    borrowed,
                    twin.length,
                    length,
                    twin.writable ? MapMode.READ_WRITE : MapMode.READ_ONLY));
      } finally {
        holder.table().close(borrowed);
      }
      twin.length += length;
    }
  }

  private void unmap(long address) {
    holder.mappings().munmap(address);
    Linux.unmap(requireNonNull(parts.remove(address)).view);
  }

  private Part partAt(long address) {
    return requireNonNull(parts.floorEntry(address)).getValue();
  }

  private static long realInodeOf(Twin twin) {
    try {
      return (Long)
          Files.getAttribute(Path.of(Linux.pathOf(twin.file.realDescriptor())), "unix:ino");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
