package dev.orrery.os.internal;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The open descriptors of one process. A new one gets the lowest free number. The three standard
 * ones are always open, and reading them finds the end at once. There is no limit and no dup.
 */
final class DescriptorTable {
  private static final int STANDARD_ERROR = 2;

  private final WaitQueue waitQueue;
  private final int first;
  private final OpenFile out;
  private final OpenFile err;
  private final List<@Nullable OpenFile> open = new ArrayList<>();
  private final BitSet used = new BitSet();

  DescriptorTable(WaitQueue waitQueue, int first, Console out, Console err) {
    if (first <= STANDARD_ERROR) {
      throw new IllegalArgumentException("descriptor " + first + " is a standard one");
    }
    this.waitQueue = waitQueue;
    this.first = first;
    this.out = new StandardStream(out);
    this.err = new StandardStream(err);
  }

  int add(OpenFile file) {
    int index = used.nextClearBit(0);
    used.set(index);
    if (index == open.size()) {
      open.add(null);
    }
    open.set(index, file);
    return first + index;
  }

  int count() {
    return used.cardinality();
  }

  /** What a number refers to, if the process has opened it. */
  @Nullable OpenFile find(int fd) {
    return fd >= first && fd - first < open.size() ? open.get(fd - first) : null;
  }

  OpenFile get(int fd) throws ErrnoException {
    return get(fd, OpenFile.class);
  }

  /** What a number refers to, which must be of some kind. */
  <F extends OpenFile> F get(int fd, Class<F> kind) throws ErrnoException {
    OpenFile found = fd == STANDARD_ERROR ? err : fd == 0 || fd == 1 ? out : find(fd);
    if (!kind.isInstance(found)) {
      throw new ErrnoException(Errno.EBADF);
    }
    return kind.cast(found);
  }

  void close(int fd) {
    OpenFile file = find(fd);
    if (file != null) {
      file.closing = true;
      file.close();
      open.set(fd - first, null);
      used.clear(fd - first);
      waitQueue.wakeReady();
    }
  }

  void closeAll() {
    for (int index = 0; index < open.size(); index++) {
      close(first + index);
    }
  }

  private static final class StandardStream extends OpenFile {
    private final Console console;

    StandardStream(Console console) {
      this.console = console;
    }

    @Override
    int read(byte[] into, int offset, int length) {
      return DescriptorCalls.END_OF_FILE;
    }

    @Override
    int write(byte[] bytes, int offset, int length) {
      console.write(bytes, offset, length);
      return length;
    }
  }
}
