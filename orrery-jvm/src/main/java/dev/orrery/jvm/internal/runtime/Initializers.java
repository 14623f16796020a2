package dev.orrery.jvm.internal.runtime;

import dev.orrery.jvm.internal.boot.Statics;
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
  private @Nullable Statics[] table = new Statics[256];

  Initializers(HostProcess process) {
    this.process = process;
  }

  @Nullable Statics[] table() {
    return table;
  }

  /** A class that is being initialised is in the table only while its thread runs. */
  void show(HostThread thread, boolean visible) {
    if (thread.unscheduled > 0) {
      for (Running entry : running) {
        if (entry.thread == thread) {
          table[entry.number] = visible ? entry.statics : null;
        }
      }
    }
  }

  Statics initialize(HostThread thread, int number, Class<?> holder) {
    makeRoom(number);
    for (Running other = runningFor(number); other != null; other = runningFor(number)) {
      thread.block(Status.AWAITING_CLASS, other, HostThread.NEVER);
    }
    Statics ready = table[number];
    if (ready != null) {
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
    running.add(entry);
    table[entry.number] = entry.statics;
    process.scheduler.unscheduled(entry.thread, 1);
    try {
      entry.statics.initialize();
      return entry.statics;
    } catch (Throwable thrown) {
      table[entry.number] = null;
      failed.put(entry.number, thrown);
      throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
    } finally {
      process.scheduler.unscheduled(entry.thread, -1);
      running.remove(running.lastIndexOf(entry));
      for (HostThread waiter : process.threads) {
        if (waiter.blocker == entry) {
          process.scheduler.wake(waiter);
        }
      }
    }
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
      process.threads.forEach(thread -> thread.statics = table);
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
