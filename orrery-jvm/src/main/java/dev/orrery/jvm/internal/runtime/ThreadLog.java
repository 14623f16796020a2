package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Text;
import dev.orrery.jvm.internal.runtime.HostThread.Status;
import dev.orrery.trace.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Describes a host's threads: to a trace as they change, and to a failure as they stand. */
final class ThreadLog {
  private static final int MOST_PLACES = 10;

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

  /**
   * Where the threads wait, with those at one place on one line. A thread with none of the user's
   * code on its stack is taken to be idle.
   */
  static List<String> waits(HostProcess process) {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (HostThread thread : process.threads) {
      Frames.ownCaller(thread.stack(), process.host.code)
          .ifPresent(
              place ->
                  names
                      .computeIfAbsent(state(thread) + " at " + place, _ -> new ArrayList<>())
                      .add(thread.thread.getName()));
    }
    List<String> lines = new ArrayList<>();
    names.forEach(
        (wait, all) ->
            lines.add(
                '"'
                    + all.getFirst()
                    + "\" "
                    + wait
                    + (all.size() > 1
                        ? ", like " + Text.count(all.size() - 1, "other thread")
                        : "")));
    if (lines.size() > MOST_PLACES) {
      lines.subList(MOST_PLACES, lines.size()).clear();
      lines.add("and threads at " + Text.count(names.size() - MOST_PLACES, "other place"));
    }
    return lines;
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
