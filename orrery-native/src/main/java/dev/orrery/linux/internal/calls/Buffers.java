package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;

/** The stretches of a caller's memory that one read fills or one write sends. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Buffers(ProcessMemory memory, long[] addressesAndLengths) {
  private static final int IOV_MAX = 1024;

  /** The buffer and the length that are a call's second and third arguments. */
  static Buffers single(Call c) throws ErrnoException {
    require(c.arg(2) >= 0, Errno.EINVAL);
    return new Buffers(c.memory(), new long[] {c.arg(1), c.arg(2)});
  }

  /** The same for an array of {@code iovec} and its length. */
  static Buffers vector(Call c) throws ErrnoException {
    return vector(c, c.arg(1), c.intArg(2));
  }

  static Buffers vector(Call c, long address, long count) throws ErrnoException {
    require(count >= 0 && count <= IOV_MAX, Errno.EINVAL);
    long[] words = new long[2 * (int) count];
    c.memory().readStruct(address, words.length * Long.BYTES).asLongBuffer().get(words);
    for (int i = 1; i < words.length; i += 2) {
      require(words[i] >= 0, Errno.EINVAL);
    }
    return new Buffers(c.memory(), words);
  }

  /** How many bytes one call transfers at most. */
  int size() {
    long total = 0;
    for (int i = 1; i < addressesAndLengths.length; i += 2) {
      total += Math.min(addressesAndLengths[i], SyscallContext.LARGEST_TRANSFER);
    }
    return (int) Math.min(total, SyscallContext.LARGEST_TRANSFER);
  }

  byte[] gather() throws ErrnoException {
    byte[] bytes = new byte[size()];
    for (int i = 0, done = 0; done < bytes.length; i += 2) {
      int part = (int) Math.min(addressesAndLengths[i + 1], bytes.length - done);
      memory.read(addressesAndLengths[i], bytes, done, part);
      done += part;
    }
    return bytes;
  }

  /** Copies bytes in, after so many that are there already. */
  void scatter(int skipped, byte[] bytes, int count) throws ErrnoException {
    long start = 0;
    for (int i = 0, done = 0; done < count; i += 2) {
      long within = skipped + done - start;
      int part = (int) Math.max(0, Math.min(addressesAndLengths[i + 1] - within, count - done));
      memory.write(addressesAndLengths[i] + within, bytes, done, part);
      done += part;
      start += addressesAndLengths[i + 1];
    }
  }
}
