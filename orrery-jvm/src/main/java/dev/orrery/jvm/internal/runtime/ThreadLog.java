package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.runtime.HostThread.Status;
import dev.orrery.trace.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Tells a trace what has become of a host's threads since it last asked. */
final class ThreadLog {
  private record Listed(String name, Status status) {}

  private final HostProcess process;
  private final SortedMap<Integer, Listed> listed = new TreeMap<>();

  ThreadLog(HostProcess process) {
    this.process = process;
  }

  /** Called between slices, when no thread runs. */
  List<Entry.ThreadState> changes() {
    List<Entry.ThreadState> changes = new ArrayList<>();
    SortedMap<Integer, Listed> gone = new TreeMap<>(listed);
    for (HostThread thread : process.threads) {
      Listed now = new Listed(thread.thread.getName(), thread.status);
      gone.remove(thread.number);
      if (!now.equals(listed.put(thread.number, now)) || thread.hasRun) {
        String place = thread.hasRun ? Frames.caller(thread.stack()) : "";
        changes.add(
            new Entry.ThreadState(process.name(), thread.number, now.name, state(thread), place));
      }
      thread.hasRun = false;
    }
    gone.forEach(
        (id, was) -> changes.add(new Entry.ThreadState(process.name(), id, was.name, "ended", "")));
    listed.keySet().removeAll(gone.keySet());
    return changes;
  }

  private static String state(HostThread thread) {
    return switch (thread.status) {
      case RUNNABLE, STALLED -> "is runnable";
      case SLEEPING -> "sleeps";
      case IN_SYSTEM_CALL, POLLING -> "waits for input or output";
      case ENDED -> "ended";
      case ENTERING_MONITOR, WAITING, PARKED, AWAITING_CLASS -> Deadlocks.describe(thread);
    };
  }
}
