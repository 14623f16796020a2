package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;
import static dev.orrery.os.internal.OpenFlags.O_CLOEXEC;

import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Description;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.Poll;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * sendmsg(2) and recvmsg(2) with descriptors as their control data: {@code SCM_RIGHTS} of unix(7).
 */
final class PassedDescriptors {
  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_CMSG_CLOEXEC = 0x4000_0000;
  private static final int HEADER_BYTES = 16;
  private static final int MOST = 253;

  private PassedDescriptors() {}

  /**
   * Writes as many of the bytes as there is room for, and the descriptors of one control message
   * with them.
   */
  static Reply send(Call c, byte[] bytes, int flags, long control) throws ErrnoException {
    ByteBuffer header = c.memory().readStruct(control, HEADER_BYTES);
    long count = (header.getLong() - HEADER_BYTES) / Integer.BYTES;
    if (header.getInt() != SOL_SOCKET || header.getInt() != SCM_RIGHTS) {
      throw new UnsupportedException("passing credentials over a socket");
    }
    require(count >= 0 && count <= MOST, Errno.EINVAL);
    List<Description> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      files.add(
          c.table()
              .description(c.memory().readInt(control + HEADER_BYTES + (long) i * Integer.BYTES)));
    }
    int fd = c.intArg(0);
    int written = c.descriptors().write(fd, bytes, 0, bytes.length);
    if (written == DescriptorCalls.WOULD_BLOCK) {
      return IoSyscalls.await(c, fd, Poll.WRITABLE, flags, 0, () -> send(c, bytes, flags, control));
    } else if (written > 0) {
      c.sockets().sendRights(fd, files, written);
    }
    return Reply.of(written);
  }

  /**
   * Opens the descriptors that go with the next byte, writes a control message of them, and returns
   * its length.
   */
  static int receive(Call c, int flags, long control, long room) throws ErrnoException {
    List<Integer> fds =
        c.sockets()
            .receiveRights(c.intArg(0), Math.clamp((room - HEADER_BYTES) / Integer.BYTES, 0, MOST));
    if (fds.isEmpty()) {
      return 0;
    }
    int length = HEADER_BYTES + fds.size() * Integer.BYTES;
    ByteBuffer message =
        ProcessMemory.struct(length).putLong(length).putInt(SOL_SOCKET).putInt(SCM_RIGHTS);
    for (int fd : fds) {
      message.putInt(c.opened(fd, (flags & MSG_CMSG_CLOEXEC) != 0 ? O_CLOEXEC : 0));
    }
    c.memory().write(control, message);
    return length;
  }
}
