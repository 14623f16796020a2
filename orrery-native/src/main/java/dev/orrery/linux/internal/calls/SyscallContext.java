package dev.orrery.linux.internal.calls;

import dev.orrery.Choices;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.linux.internal.files.MappedFiles;
import dev.orrery.linux.internal.files.Mounts;
import dev.orrery.linux.internal.files.Namespace;
import dev.orrery.linux.internal.files.RealFiles;
import dev.orrery.linux.internal.process.GuestClock;
import dev.orrery.linux.internal.process.IntervalTimer;
import dev.orrery.linux.internal.process.ProcessTable;
import dev.orrery.linux.internal.ptrace.Tracer;
import dev.orrery.os.internal.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** All that the system calls of one life of a host work on. */
public final class SyscallContext implements AutoCloseable {
  /** The most that one call reads or writes. */
  static final int LARGEST_TRANSFER = 1 << 26;

  /**
   * What a life is given by its surroundings.
   *
   * @param syncNanos how long its disk takes over a sync when it is healthy
   * @param onUse is told the path of each real file that a run depends on
   */
  public record Setting(
      String name,
      Kernel kernel,
      ProgramTerms.MachineSetup machine,
      Mounts mounts,
      GuestClock.Source time,
      Choices entropy,
      Choices lateness,
      long syncNanos,
      int firstPid,
      Consumer<String> onUse) {}

  public final Setting setting;
  public final Tracer tracer = new Tracer();
  public final GuestClock clock;
  public final ProcessTable processes;
  public final MappedFiles mappedFiles;
  public final DiskWaits disk = new DiskWaits(this);

  /** The timers of open timerfds. */
  public final List<IntervalTimer> timerFiles = new ArrayList<>();

  final RealFiles realFiles = new RealFiles();
  final Namespace namespace;
  final List<SharedMemorySyscalls.Segment> segments = new ArrayList<>();

  private byte[] buffer = new byte[1 << 16];
  private long hash;

  public SyscallContext(Setting setting) {
    this.setting = setting;
    this.clock = new GuestClock(setting.time, tracer.page());
    this.processes = new ProcessTable(tracer, setting.firstPid);
    this.mappedFiles = new MappedFiles(setting.kernel, realFiles);
    this.namespace =
        new Namespace(setting.mounts, setting.machine.processors(), setting.machine.memory());
  }

  /**
   * A hash of all that the programs have done. It leaves out addresses, which depend on the real
   * kernel.
   */
  public long hash() {
    return hash;
  }

  public void mix(long value) {
    hash = Mix.fold(hash, value);
  }

  /** Room for the data of one call. */
  byte[] buffer(int length) {
    if (buffer.length < length) {
      buffer = new byte[length];
    }
    return buffer;
  }

  byte[] randomBytes(int count) {
    Rng random = new Rng(setting.entropy.nextLong(Long.MAX_VALUE));
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) random.nextBits();
    }
    return bytes;
  }

  /** Kills every real process, and lets go of all else that is real. */
  @Override
  public void close() {
    tracer.close();
    mappedFiles.close();
    realFiles.close();
  }
}
