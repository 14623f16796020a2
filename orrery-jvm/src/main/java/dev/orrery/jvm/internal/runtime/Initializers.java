package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.Statics;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.runtime.HostThread.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Initialises classes for one process, by the rules of the Java Language Specification (12.4.2):
 * once, with other threads waiting, and failing again if it failed before.
 */
@SuppressWarnings("ReferenceEquality")
final class Initializers {
  /** An initialiser that is running. */
  record Running(int number, Statics statics, HostThread thread) {}

  private final HostProcess process;
  private final List<Running> running = new ArrayList<>();
  private final Map<Integer, Throwable> failed = new HashMap<>();

  /** The classes that have been initialised, by number. */
  private @Nullable Statics[] table = new Statics[256];

  /**
   * What threads find without asking. A class that is initialised while accesses are watched stays
   * out of it, so that each use is seen to come after its initialiser.
   */
  private @Nullable Statics[] shown = new Statics[256];

  Initializers(HostProcess process) {
    this.process = process;
  }

  @Nullable Statics[] table() {
    return table;
  }

  @Nullable Statics[] shown() {
    return shown;
  }

  void showAll() {
    for (int number = 0; number < table.length; number++) {
      shown[number] = table[number] != null ? table[number] : shown[number];
    }
  }

  void clear() {
    Arrays.fill(table, null);
    Arrays.fill(shown, null);
  }

  /** A class that is being initialised is shown only while its thread runs. */
  void show(HostThread thread, boolean visible) {
    if (thread.unscheduled > 0) {
      for (Running entry : running) {
        if (entry.thread == thread) {
          shown[entry.number] = visible ? entry.statics : null;
        }
      }
    }
  }

  Statics initialize(HostThread thread, int number, Class<?> holder) {
    makeRoom(number);
    if (table[number] == null && thread.pointsToPreemption > 0) {
      HostHandle.outside(() -> process.scheduler.pointInInitializer(thread));
    }
    for (Running other = runningFor(number); other != null; other = runningFor(number)) {
      thread.block(Status.AWAITING_CLASS, other, HostThread.NEVER);
    }
    Statics ready = table[number];
    if (ready != null) {
      process.shared.order(thread, ready, Location.CONTENTS, Bridge.ACQUIRE);
      return ready;
    }
    Throwable earlier = failed.get(number);
    if (earlier != null) {
      String name = holder.getName().replace("$$Statics", "");
      throw (Error)
          new NoClassDefFoundError("Could not initialize class " + name).initCause(earlier);
    }
    return run(new Running(number, allocate(holder), thread));
  }

  private Statics run(Running entry) {
    HostThread thread = entry.thread;
    String name = entry.statics.getClass().getName();
    // The JDK initialises the enum of an annotation in whichever life parses that first.
    boolean steady = !entry.statics.isOfEnum();
    int outerPoints = thread.pointsToPreemption;
    long outerAllocations = thread.unscheduledAllocations;
    running.add(entry);
    shown[entry.number] = entry.statics;
    process.scheduler.unscheduled(thread, 1);
    thread.unscheduledAllocations = (long) name.hashCode() << Integer.SIZE;
    preemptAfter(
        thread,
        steady && thread.logging == 0
            ? HostHandle.ask(() -> process.scheduler.pointsIntoInitializer(name))
            : 0);
    try {
      entry.statics.initialize();
      table[entry.number] = entry.statics;
      if (steady) {
        process.shared.order(thread, entry.statics, Location.CONTENTS, Bridge.RELEASE);
      }
      return entry.statics;
    } catch (Throwable thrown) {
      failed.put(entry.number, thrown);
      throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
    } finally {
      shown[entry.number] = steady && process.shared.isOpen() ? null : table[entry.number];
      thread.unscheduledAllocations = outerAllocations;
      preemptAfter(thread, outerPoints);
      process.scheduler.unscheduled(thread, -1);
      running.remove(running.lastIndexOf(entry));
      for (HostThread waiter : process.threads) {
        if (waiter.blocker == entry) {
          process.scheduler.wake(waiter);
        }
      }
    }
  }

  private void preemptAfter(HostThread thread, int points) {
    thread.pointsToPreemption = points;
    process.shared.watch(thread);
  }

  private @Nullable Running runningFor(int number) {
    for (Running entry : running) {
      if (entry.number == number) {
        return entry;
      }
    }
    return null;
  }

  private void makeRoom(int number) {
    if (number >= table.length) {
      table = Arrays.copyOf(table, number * 2);
      shown = Arrays.copyOf(shown, number * 2);
      process.threads.forEach(thread -> thread.statics = shown);
    }
  }

  private static Statics allocate(Class<?> holder) {
    try {
      return (Statics) Internals.UNSAFE.allocateInstance(holder);
    } catch (InstantiationException e) {
      throw new IllegalStateException(e);
    }
  }
}
