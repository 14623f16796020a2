package dev.orrery.linux.internal;

import dev.orrery.BadInputException;
import dev.orrery.Choices;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.internal.util.values.Text;
import dev.orrery.linux.internal.calls.SyscallContext;
import dev.orrery.linux.internal.process.GuestClock;
import dev.orrery.linux.internal.ptrace.TracingException;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Console;
import dev.orrery.os.internal.Kernel;
import dev.orrery.os.internal.LineConsole;
import dev.orrery.os.internal.MountOptions;
import dev.orrery.os.internal.Packet;
import dev.orrery.os.internal.PersistentState;
import dev.orrery.os.internal.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs the commands that prepare a disk, alone on a machine of their own, with a fixed seed and no
 * faults.
 */
final class DiskSetup implements Platform, Storage.Gate, GuestClock.Source {
  /** A day before any world begins, so that nothing on the disk is from the future. */
  static final Instant START = Instant.parse("2029-12-31T00:00:00Z");

  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final int LINES_SHOWN = 10;

  /** Far from those of any host, so that an id left in a file is no other's. */
  private static final int FIRST_PID = 30_000;

  /** The real files that the commands have used. */
  final Set<String> used = new TreeSet<>();

  private final NativeProgram program;
  private final Storage storage = new Storage(this);
  private final Rng random = new Rng(0);
  private final List<String> output = new ArrayList<>();
  private long now;

  DiskSetup(NativeProgram program) {
    this.program = program;
  }

  /** Runs them all, and returns the disk. */
  Storage run() {
    Kernel kernel =
        new Kernel(this, new PersistentState(), new MountOptions(false, false, _ -> false));
    program.format(kernel, true);
    for (CommandLine command : program.setup()) {
      var setting =
          new SyscallContext.Setting(
              hostNames().getFirst(),
              kernel,
              program.terms().machine(),
              program.mounts(),
              this,
              random,
              random,
              0,
              FIRST_PID,
              used::add);
      try (Supervisor supervisor =
          new Supervisor(setting, ThreadChooser.IN_TURN, new ThreadRunner.Listener() {})) {
        runToItsEnd(supervisor, command);
        supervisor.closeDescriptors();
      } catch (UnsupportedException e) {
        throw failure(command, "came to " + e.getMessage() + ", which is not supported");
      } catch (TracingException e) {
        throw failure(command, "has failed: " + e.getMessage());
      }
    }
    return storage;
  }

  private void runToItsEnd(Supervisor supervisor, CommandLine command) {
    Console console = new LineConsole(LineConsole.LONGEST_LINE, output::add);
    Kernel kernel = supervisor.host.setting.kernel();
    supervisor.host.clock.catchUp();
    supervisor.start(command, console, console, null);
    for (supervisor.runSlice(); supervisor.exitStatus().isEmpty(); supervisor.runSlice()) {
      now = Math.max(now, Math.min(supervisor.nextWakeUp(), kernel.nextTimeout()));
      if (now > LIMIT.toNanos()) {
        throw failure(command, "does not end within " + LIMIT.toMinutes() + " simulated minutes");
      }
      kernel.runTimeouts();
      supervisor.host.clock.catchUp();
    }
    now = supervisor.host.clock.now();
    if (supervisor.exitStatus().getAsInt() != 0) {
      throw failure(command, "exits with status " + supervisor.exitStatus().getAsInt());
    }
  }

  private BadInputException failure(CommandLine command, String what) {
    return new BadInputException(
        command.program()
            + ", which prepares the disk of "
            + program.command().program()
            + ", "
            + what
            + output.stream()
                .skip(Math.max(0, output.size() - LINES_SHOWN))
                .map(line -> "\n  | " + Text.clip(line, 200))
                .collect(Collectors.joining()));
  }

  @Override
  public List<String> hostNames() {
    return List.of("preparation");
  }

  @Override
  public int hostIndex() {
    return 0;
  }

  @Override
  public void send(int host, Packet packet) {
    throw new IllegalStateException("there is no other host");
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public Instant wallClock() {
    return START.plusNanos(now);
  }

  @Override
  public Storage disk() {
    return storage;
  }

  @Override
  public Choices random() {
    return random;
  }

  @Override
  public void haltIfCrashed() {}

  @Override
  public void crashPoint(Supplier<String> place) {}

  @Override
  public Choices choices() {
    return random;
  }

  @Override
  public long trueTime() {
    return now;
  }

  @Override
  public long uptime() {
    return now;
  }

  @Override
  public boolean awaitsStep() {
    return false;
  }
}
