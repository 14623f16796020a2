package dev.orrery.os.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** An address space that is one array. */
final class FakeMemory implements Memory {
  private byte[] bytes = new byte[0];

  void store(long address, String text) {
    write(address, text.getBytes(UTF_8), 0, text.length());
  }

  String load(long address, int length) {
    return new String(read(address, length), UTF_8);
  }

  @Override
  public long allocate(int length) {
    bytes = Arrays.copyOf(bytes, bytes.length + length);
    return (long) bytes.length - length;
  }

  @Override
  public byte[] read(long address, int length) {
    return Arrays.copyOfRange(bytes, (int) address, (int) address + length);
  }

  @Override
  public int matching(long address, byte[] other, int offset, int length) {
    int at =
        Arrays.mismatch(
            bytes, (int) address, (int) address + length, other, offset, offset + length);
    return at < 0 ? length : at;
  }

  @Override
  public void write(long address, byte[] from, int offset, int length) {
    System.arraycopy(from, offset, bytes, (int) address, length);
  }
}
