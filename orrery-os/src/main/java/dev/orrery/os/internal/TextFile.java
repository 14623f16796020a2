package dev.orrery.os.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.disk.SpecialNode;

/** An open file of the machine's configuration, such as {@code /etc/resolv.conf}. */
final class TextFile extends DiskFile {
  private final byte[] text;

  TextFile(FileSystem fileSystem, SpecialNode node, Lookup openedAt, int flags) {
    super(fileSystem, node, openedAt, flags);
    this.text = node.target().getBytes(UTF_8);
  }

  @Override
  int readContent(long at, byte[] into, int offset, int length) {
    int start = (int) Math.min(at, text.length);
    int count = Math.min(length, text.length - start);
    System.arraycopy(text, start, into, offset, count);
    return count;
  }
}
