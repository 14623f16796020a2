package dev.orrery.linux.internal.calls;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.util.Objects.requireNonNull;

import dev.orrery.linux.internal.process.Deadline;
import dev.orrery.linux.internal.process.GuestProcess;
import dev.orrery.linux.internal.process.GuestThread;
import dev.orrery.linux.internal.process.IntervalTimer;
import dev.orrery.linux.internal.process.Signal;
import dev.orrery.linux.internal.ptrace.ProcessMemory;
import dev.orrery.os.internal.DescriptorCalls;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import dev.orrery.os.internal.ExternalFile;
import dev.orrery.os.internal.Poll;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** The timers that send signals, and those that are descriptors. */
final class TimerSyscalls {
  private static final int ALARM = -1;
  private static final int ITIMER_REAL = 0;
  private static final int SIGEV_SIGNAL = 0;
  private static final int SIGEV_NONE = 1;
  private static final int SIGEV_THREAD_ID = 4;
  private static final int SIGEVENT_HEAD = 24;
  private static final int TIME_BYTES = 16;

  /** A timerfd. */
  private static final class TimerFile implements ExternalFile {
    private final SyscallContext host;
    private final IntervalTimer timer;
    private long unread;
    private long edges;

    TimerFile(SyscallContext host, boolean onWallClock) {
      this.host = host;
      this.timer = new IntervalTimer(onWallClock, () -> unread == 0, this::expired);
      host.timerFiles.add(timer);
    }

    private void expired(long count) {
      edges += unread == 0 ? 1 : 0;
      unread += count;
    }

    @Override
    public int events() {
      return unread == 0 ? 0 : Poll.READABLE;
    }

    @Override
    public long edges() {
      return edges;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws ErrnoException {
      require(length >= Long.BYTES, Errno.EINVAL);
      if (unread == 0) {
        return DescriptorCalls.WOULD_BLOCK;
      }
      ByteBuffer.wrap(into).order(ByteOrder.LITTLE_ENDIAN).putLong(offset, unread);
      unread = 0;
      return Long.BYTES;
    }

    @Override
    public void close() {
      host.timerFiles.remove(timer);
    }
  }

  private TimerSyscalls() {}

  static void register(CallTable table) {
    table.query("alarm", TimerSyscalls::alarm);
    table.command("getitimer", c -> describe(c, intervalTimer(c), c.arg(1), Call.MICROSECOND));
    table.command(
        "setitimer", c -> set(c, intervalTimer(c), false, c.arg(1), c.arg(2), Call.MICROSECOND));
    table.command("timer_create", TimerSyscalls::create);
    table.command("timer_gettime", c -> describe(c, created(c), c.arg(1), 1));
    table.command(
        "timer_settime",
        c -> set(c, created(c), c.has(1, ClockSyscalls.TIMER_ABSTIME), c.arg(2), c.arg(3), 1));
    table.command("timer_delete", c -> c.process().timers.values().remove(created(c)));
    table.ignore("timer_getoverrun");
    table.query(
        "timerfd_create",
        c ->
            c.opened(
                c.table().open(new TimerFile(c.host(), ClockSyscalls.isWall(c.intArg(0)))),
                c.intArg(1)));
    table.command("timerfd_gettime", c -> describe(c, fileOf(c).timer, c.arg(1), 1));
    table.command(
        "timerfd_settime",
        c -> {
          set(c, fileOf(c).timer, c.has(1, ClockSyscalls.TIMER_ABSTIME), c.arg(2), c.arg(3), 1);
          fileOf(c).unread = 0;
        });
  }

  private static long alarm(Call c) {
    IntervalTimer timer = alarmOf(c);
    long left = Math.ceilDiv(timer.remaining(c.clock()), Call.SECOND);
    timer.set(
        c.intArg(0) == 0
            ? Deadline.NEVER
            : c.clock().after(Integer.toUnsignedLong(c.intArg(0)) * Call.SECOND),
        0);
    return left;
  }

  /** The timers of processor time never expire. */
  private static IntervalTimer intervalTimer(Call c) {
    return c.intArg(0) == ITIMER_REAL ? alarmOf(c) : silent(false);
  }

  private static IntervalTimer silent(boolean onWallClock) {
    return new IntervalTimer(onWallClock, () -> false, _ -> {});
  }

  private static IntervalTimer alarmOf(Call c) {
    return c.process()
        .timers
        .computeIfAbsent(
            ALARM,
            _ ->
                c.host()
                    .processes
                    .timer(false, c.process(), null, Signal.fromKernel(Signal.SIGALRM)));
  }

  private static void create(Call c) throws ErrnoException {
    GuestProcess process = c.process();
    int id =
        IntStream.iterate(0, n -> n + 1)
            .filter(n -> !process.timers.containsKey(n))
            .findFirst()
            .orElseThrow();
    ByteBuffer event =
        c.arg(1) == 0
            ? ProcessMemory.struct(SIGEVENT_HEAD)
                .putLong(id)
                .putInt(Signal.SIGALRM)
                .putInt(SIGEV_SIGNAL)
                .clear()
            : c.memory().readStruct(c.arg(1), SIGEVENT_HEAD);
    Signal signal = new Signal(event.getInt(8), Signal.SI_TIMER, id, event.getLong(0));
    int how = event.getInt(12);
    GuestThread target =
        process.threads.stream()
            .filter(t -> how == SIGEV_THREAD_ID && t.tid == event.getInt(16))
            .findAny()
            .orElse(null);
    require(
        how == SIGEV_NONE || (signal.number() > 0 && signal.number() <= Signal.HIGHEST),
        Errno.EINVAL);
    boolean onWallClock = ClockSyscalls.isWall(c.intArg(0));
    process.timers.put(
        id,
        how == SIGEV_NONE
            ? silent(onWallClock)
            : c.host().processes.timer(onWallClock, process, target, signal));
    c.memory().writeInt(c.arg(2), id);
  }

  private static IntervalTimer created(Call c) throws ErrnoException {
    IntervalTimer timer = c.process().timers.get(c.intArg(0));
    require(timer != null && c.intArg(0) != ALARM, Errno.EINVAL);
    return requireNonNull(timer);
  }

  private static TimerFile fileOf(Call c) throws ErrnoException {
    if (c.table().external(c.intArg(0)) instanceof TimerFile file) {
      return file;
    }
    throw new ErrnoException(Errno.EINVAL);
  }

  /** A setting is the interval, and then the time of the first expiry. */
  private static void set(
      Call c, IntervalTimer timer, boolean absolute, long setting, long old, long unit)
      throws ErrnoException {
    long interval = c.readTime(setting, unit);
    long first = c.readTime(setting + TIME_BYTES, unit);
    describe(c, timer, old, unit);
    timer.set(
        first == 0
            ? Deadline.NEVER
            : absolute ? new Deadline(first, timer.onWallClock) : c.clock().after(first),
        interval);
  }

  private static void describe(Call c, IntervalTimer timer, long address, long unit)
      throws ErrnoException {
    if (address != 0) {
      c.writeTime(address, timer.interval(), unit);
      c.writeTime(address + TIME_BYTES, timer.remaining(c.clock()), unit);
    }
  }
}
