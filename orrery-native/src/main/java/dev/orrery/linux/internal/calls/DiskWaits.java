package dev.orrery.linux.internal.calls;

import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.process.Wait;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.FileCalls;

/** Holds up the calls of one host for as long as its disk takes. */
public final class DiskWaits {
  private static final String SYNC = "a sync of its disk";

  private final SyscallContext host;
  private int recoveries;

  DiskWaits(SyscallContext host) {
    this.host = host;
  }

  /** Lets every call return, since the disk has recovered. */
  public void releaseAll() {
    recoveries++;
  }

  /** Whether some thread is in the middle of a sync. */
  public boolean isSyncing() {
    return host.processes.threads().stream()
        .anyMatch(thread -> thread.next instanceof Wait wait && wait.what().equals(SYNC));
  }

  Reply afterSync(FileCalls files, Reply.Attempt then) throws ErrnoException {
    return after(SYNC, Math.max(host.setting.syncNanos(), files.syncDelay()), then);
  }

  /** Waits until the disk takes a write to a descriptor of any kind. */
  Reply beforeWrite(FileCalls files, int fd, Reply.Attempt write) throws ErrnoException {
    return files.syncsEachWrite(fd)
        ? afterSync(files, write)
        : after("a write to its disk", files.writeDelay(fd), write);
  }

  private Reply after(String what, long nanos, Reply.Attempt then) throws ErrnoException {
    int before = recoveries;
    return nanos == 0
        ? then.make()
        : Wait.until(what, () -> recoveries != before, then)
            .orUntil(host.clock.after(nanos))
            .uninterruptible();
  }
}
