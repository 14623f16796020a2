package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;
import static dev.orrery.os.internal.OpenFlags.O_DSYNC;

import dev.orrery.Choices;
import dev.orrery.internal.disk.SpecialNode;
import dev.orrery.internal.util.values.Rng;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open device of {@code /dev}, as in null(4), full(4) and random(4). */
final class DeviceFile extends DiskFile {
  /** The names of those that a machine has. */
  static final List<String> NAMES = List.of("full", "null", "random", "urandom", "zero");

  /** What one that never ends says that it has ready. */
  private static final int PLENTY = 1 << 20;

  private final String name;
  private final @Nullable Rng random;

  DeviceFile(FileSystem fileSystem, SpecialNode device, Lookup openedAt, int flags, Choices seeds) {
    super(fileSystem, device, openedAt, flags & ~O_DSYNC);
    this.name = device.target();
    this.random = name.endsWith("random") ? new Rng(seeds.nextLong(Long.MAX_VALUE)) : null;
  }

  @Override
  long available() {
    return name.equals("null") ? 0 : PLENTY;
  }

  @Override
  int readContent(long at, byte[] into, int offset, int length) {
    int count = name.equals("null") ? 0 : length;
    for (int i = 0; i < count; i++) {
      into[offset + i] = random == null ? 0 : (byte) random.nextBits();
    }
    return count;
  }

  @Override
  int writeContent(long at, byte[] bytes, int offset, int length) throws ErrnoException {
    require(!name.equals("full"), Errno.ENOSPC);
    return length;
  }

  @Override
  void seek(long to) {}
}
