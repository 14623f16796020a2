package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;

import dev.orrery.linux.internal.process.Deadline;
import dev.orrery.linux.internal.process.Futexes;
import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;

/** futex(2), without the operations that inherit priority. */
final class FutexSyscalls {
  private static final int WAIT = 0;
  private static final int WAKE = 1;
  private static final int REQUEUE = 3;
  private static final int CMP_REQUEUE = 4;
  private static final int WAIT_BITSET = 9;
  private static final int WAKE_BITSET = 10;
  private static final int PRIVATE = 128;
  private static final int CLOCK_REALTIME = 256;

  private FutexSyscalls() {}

  static void register(CallTable table) {
    table.handler("futex", FutexSyscalls::futex);
    table.fail(Errno.ENOSYS, "futex_waitv futex_wake futex_wait futex_requeue");
  }

  private static Reply futex(Call c) throws ErrnoException {
    int operation = c.intArg(1) & ~(PRIVATE | CLOCK_REALTIME);
    return switch (operation) {
      case WAIT -> await(c, Futexes.ANY, c.timeoutAt(c.arg(3)));
      case WAIT_BITSET ->
          await(
              c,
              c.intArg(5),
              c.arg(3) == 0
                  ? Deadline.NEVER
                  : new Deadline(c.readTime(c.arg(3), 1), c.has(1, CLOCK_REALTIME)));
      case WAKE -> Reply.of(wake(c, Futexes.ANY));
      case WAKE_BITSET -> Reply.of(wake(c, c.intArg(5)));
      case REQUEUE, CMP_REQUEUE -> {
        require(operation == REQUEUE || c.memory().readInt(c.arg(0)) == c.intArg(5), Errno.EAGAIN);
        yield Reply.of(
            wake(c, Futexes.ANY)
                + c.host()
                    .processes
                    .futexes
                    .requeue(c.process(), c.arg(0), c.arg(4), Math.max(0, c.intArg(3))));
      }
      default -> throw new UnsupportedException("operation " + operation + " of futex");
    };
  }

  private static Reply await(Call c, int bits, Deadline deadline) throws ErrnoException {
    require(c.memory().readInt(c.arg(0)) == c.intArg(2), Errno.EAGAIN);
    Futexes futexes = c.host().processes.futexes;
    Futexes.Sleeper sleeper = futexes.add(c.thread(), c.arg(0), bits, !c.has(1, PRIVATE));
    Reply.Attempt over =
        () -> {
          futexes.remove(sleeper);
          return sleeper.isWoken() ? Reply.ZERO : Reply.of(Errno.ETIMEDOUT);
        };
    Reply.Attempt interrupted =
        () -> {
          futexes.remove(sleeper);
          return deadline.equals(Deadline.NEVER) ? Reply.Next.RESTART : Reply.of(Errno.EINTR);
        };
    return Wait.until(Futexes.WAITED_FOR, sleeper::isWoken, over)
        .orUntil(deadline)
        .onSignal(interrupted);
  }

  private static int wake(Call c, int bits) {
    return c.host()
        .processes
        .futexes
        .wake(c.process(), c.arg(0), bits, !c.has(1, PRIVATE), c.intArg(2));
  }
}
