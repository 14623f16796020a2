package dev.orrery.jvm.internal.net;

import dev.orrery.jvm.internal.os.Descriptor;
import dev.orrery.jvm.internal.os.Descriptors;
import java.io.IOException;

/** A pipe within one process. */
final class Pipe {
  private static final int CAPACITY = 1 << 16;

  final Descriptor source = new Source();
  final Descriptor sink = new Sink();

  private final Descriptors descriptors;
  private final ByteQueue content = new ByteQueue();
  private boolean sourceClosed;
  private boolean sinkClosed;

  Pipe(Descriptors descriptors) {
    this.descriptors = descriptors;
  }

  private final class Source extends Descriptor {
    @Override
    public int events() {
      return content.size() > 0 || sinkClosed ? READABLE : 0;
    }

    @Override
    public long available() {
      return content.size();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (content.size() == 0) {
        return sinkClosed ? END : WOULD_BLOCK;
      }
      int count = content.take(into, offset, length);
      descriptors.changed();
      return count;
    }

    @Override
    public void close() {
      sourceClosed = true;
    }
  }

  private final class Sink extends Descriptor {
    @Override
    public int events() {
      return content.size() < CAPACITY || sourceClosed ? WRITABLE : 0;
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
      return put(bytes, offset, Math.min(length, CAPACITY - content.size()));
    }

    @Override
    public int writeWhole(byte[] bytes) throws IOException {
      return put(bytes, 0, content.size() < CAPACITY ? bytes.length : 0);
    }

    private int put(byte[] bytes, int offset, int length) throws IOException {
      if (sourceClosed) {
        throw new IOException("Broken pipe");
      } else if (length <= 0) {
        return WOULD_BLOCK;
      }
      content.add(ByteQueue.pack(bytes, offset, length));
      descriptors.changed();
      return length;
    }

    @Override
    public void close() {
      sinkClosed = true;
    }
  }
}
