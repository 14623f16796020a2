package dev.orrery.internal.search.explore;

import java.util.Arrays;

/**
 * A batch of queued states, packed into about a byte for each component. It is filled, then read
 * once, and can be used again.
 */
final class StateBatch {
  private static final int USUAL_BYTES = 8192;
  private static final int MOST_BYTES_PER_NUMBER = 5;

  private byte[] bytes = new byte[USUAL_BYTES];
  private int size;
  private int position;

  /** Whether a state of this length is sure to fit, which any does in an empty one. */
  boolean hasRoomFor(int length) {
    return size == 0 || size + (length + 1) * MOST_BYTES_PER_NUMBER <= bytes.length;
  }

  void add(int[] data, int from, int to) {
    if (size + (to - from + 1) * MOST_BYTES_PER_NUMBER > bytes.length) {
      bytes = Arrays.copyOf(bytes, size + (to - from + 1) * MOST_BYTES_PER_NUMBER);
    }
    int end = write(to - from, size);
    for (int i = from; i < to; i++) {
      end = write(data[i], end);
    }
    size = end;
  }

  private int write(int number, int start) {
    int end = start;
    int rest = number;
    for (; rest > Byte.MAX_VALUE; rest >>>= 7) {
      bytes[end++] = (byte) (rest | 0x80);
    }
    bytes[end++] = (byte) rest;
    return end;
  }

  boolean isEmpty() {
    return position == size;
  }

  /** The length of the next state, which must then be read. */
  int nextLength() {
    return read();
  }

  void read(int[] into, int length) {
    for (int i = 0; i < length; i++) {
      into[i] = read();
    }
  }

  private int read() {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[position++];
      number |= (part & Byte.MAX_VALUE) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }

  void clear() {
    size = 0;
    position = 0;
  }
}
