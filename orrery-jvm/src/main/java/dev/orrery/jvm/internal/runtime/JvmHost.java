package dev.orrery.jvm.internal.runtime;

import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.internal.spi.PublishedValues;
import dev.orrery.jvm.internal.load.Codebase;
import dev.orrery.jvm.internal.load.EntryPoint;
import dev.orrery.jvm.internal.load.HostCode;
import dev.orrery.jvm.internal.load.SharedStatics;
import dev.orrery.os.internal.MountOptions;
import dev.orrery.os.internal.PersistentState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What one host keeps through crashes, within one run. */
public final class JvmHost {
  private static final int KEPT_LINES = 1_000;

  public final Program.Terms program;
  public final Codebase codebase;

  final NodeId id;
  final List<String> group;
  final EntryPoint entryPoint;
  final PersistentState kernelState = new PersistentState();
  final HostCode code;
  final SharedStatics sharedStatics;
  final PublishedValues published = new PublishedValues();
  final Deque<String> output = new ArrayDeque<>();
  int starts;

  /** Creates a host that has not started. */
  public JvmHost(
      NodeId id,
      List<String> group,
      Program.Terms program,
      Codebase codebase,
      EntryPoint entryPoint,
      SharedStatics sharedStatics) {
    this.code = codebase.code(entryPoint, program.owner());
    this.sharedStatics = sharedStatics;
    this.id = id;
    this.group = group;
    this.program = program;
    this.codebase = codebase;
    this.entryPoint = entryPoint;
  }

  MountOptions mountOptions() {
    return new MountOptions(
        program.options().contains(Program.Option.ORDERED_WRITES),
        program.options().contains(Program.Option.JOURNALING_FILE_SYSTEM),
        codebase::isReadable);
  }

  void printed(String line) {
    if (output.size() == KEPT_LINES) {
      output.removeFirst();
    }
    output.addLast(line);
  }
}
