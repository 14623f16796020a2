package dev.orrery.os.internal;

import static dev.orrery.os.internal.DescriptorCalls.END_OF_FILE;
import static dev.orrery.os.internal.DescriptorCalls.WOULD_BLOCK;
import static dev.orrery.os.internal.Poll.READABLE;
import static dev.orrery.os.internal.Poll.WRITABLE;

/**
 * A pipe, which holds 64 KB. It keeps order, and nothing breaks it but closing an end. It omits
 * {@code SIGPIPE}, and the promise that a small write is never split.
 */
final class Pipe {
  private static final int CAPACITY = 1 << 16;

  final OpenFile source = new Source();
  final OpenFile sink = new Sink();

  private final WaitQueue waitQueue;
  private final ByteQueue content = new ByteQueue();
  private boolean sourceClosed;
  private boolean sinkClosed;

  Pipe(WaitQueue waitQueue) {
    this.waitQueue = waitQueue;
  }

  private final class Source extends OpenFile {
    @Override
    int events() {
      return content.size() > 0 || sinkClosed ? READABLE : 0;
    }

    @Override
    long available() {
      return content.size();
    }

    @Override
    int read(byte[] into, int offset, int length) {
      if (content.size() == 0) {
        return sinkClosed ? END_OF_FILE : WOULD_BLOCK;
      }
      int count = content.take(into, offset, length);
      waitQueue.wakeReady();
      return count;
    }

    @Override
    void close() {
      sourceClosed = true;
    }
  }

  private final class Sink extends OpenFile {
    @Override
    int events() {
      return content.size() < CAPACITY || sourceClosed ? WRITABLE : 0;
    }

    @Override
    int write(byte[] bytes, int offset, int length) throws ErrnoException {
      int count = Math.min(length, CAPACITY - content.size());
      if (sourceClosed) {
        throw new ErrnoException(Errno.EPIPE);
      } else if (count <= 0) {
        return WOULD_BLOCK;
      }
      content.add(ByteQueue.pack(bytes, offset, count));
      waitQueue.wakeReady();
      return count;
    }

    @Override
    void close() {
      sinkClosed = true;
    }
  }
}
