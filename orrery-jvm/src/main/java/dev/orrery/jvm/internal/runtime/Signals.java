package dev.orrery.jvm.internal.runtime;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.Signal;

/** The signal handlers of one process. Each runs on a new thread, as in a JVM. */
@SuppressWarnings("ReferenceEquality")
final class Signals {
  /** Those for which a JVM has a handler that shuts it down. */
  private static final Set<String> ENDING = Set.of("HUP", "INT", "TERM");

  private static final Set<String> RESERVED = Set.of("FPE", "ILL", "KILL", "QUIT", "SEGV", "STOP");
  private static final int FIRST_STATUS = 128;

  private final HostProcess process;
  private final Map<String, Signal.Handler> handlers = new HashMap<>(0);

  Signals(HostProcess process) {
    this.process = process;
  }

  /** Sets a signal's handler, and returns the one before. */
  Signal.Handler handle(Signal signal, Signal.Handler handler) {
    if (RESERVED.contains(signal.getName())) {
      throw new IllegalArgumentException("Signal already used by VM or OS: " + signal);
    }
    Signal.Handler before = handlerOf(signal);
    handlers.put(signal.getName(), handler);
    return before;
  }

  /** Whether the program has a handler of its own, and so may be waiting just for a signal. */
  boolean hasHandlers() {
    return !handlers.isEmpty();
  }

  /** Called outside the simulation. */
  void raise(Signal signal) {
    Signal.Handler handler = handlerOf(signal);
    if (handler != Signal.Handler.SIG_IGN) {
      Thread thread = process.newThread(signal + " handler");
      // The process must not end by itself, with another status, while it is being ended.
      thread.setDaemon(!ENDING.contains(signal.getName()));
      process.start(
          thread,
          handler == Signal.Handler.SIG_DFL
              ? () -> Runtime.getRuntime().halt(FIRST_STATUS + signal.getNumber())
              : () -> handler.handle(signal));
    }
  }

  private Signal.Handler handlerOf(Signal signal) {
    Signal.Handler exits = taken -> Runtime.getRuntime().exit(FIRST_STATUS + taken.getNumber());
    return handlers.getOrDefault(
        signal.getName(), ENDING.contains(signal.getName()) ? exits : Signal.Handler.SIG_DFL);
  }
}
