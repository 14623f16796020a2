package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.Requirements;
import dev.orrery.jvm.internal.load.CodeAhead;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a program that the end of the run cuts off before it gets to its own assertions. */
final class UnfinishedChecks {
  private final HostProcess process;
  private final String requirement;

  UnfinishedChecks(HostProcess process) {
    this.process = process;
    this.requirement = "end of host " + process.name();
  }

  void noneLeft() {
    process.context.requirements().meet(requirement);
  }

  void report() {
    for (HostThread thread : process.threads) {
      Optional<String> unmade = isRunOnce(thread) ? firstUnmade(thread.stack()) : Optional.empty();
      if (unmade.isPresent()) {
        String advice =
            "every run ends before thread \""
                + thread.thread.getName()
                + "\" of "
                + process.name()
                + " "
                + unmade.get()
                + ". It waits at "
                + Frames.caller(thread.stack())
                + ". Make the run longer with "
                + (process.context.isScripted() ? "script.runFor or script.settle" : "world.phases")
                + ", or see why it does not go on";
        process
            .context
            .requirements()
            .miss(requirement, new Requirements.Gap(advice, process.context.isDisturbed() ? 1 : 0));
        return;
      }
    }
    noneLeft();
  }

  /**
   * Finds a thread that a test has not waited for, and that is in a timed wait before an assertion.
   * One that waits with no deadline may be meant to stay so, and one that can run may not have come
   * to its wait yet.
   */
  void reportLeftBehind(HostThread runner) {
    String awaited = "threads of test " + process.name();
    boolean settled = true;
    for (HostThread thread : process.threads) {
      Optional<String> unmade =
          thread.status != HostThread.Status.RUNNABLE && thread.deadline != HostThread.NEVER
              ? firstUnmade(ownFrames(thread))
              : Optional.empty();
      if (unmade.isPresent()) {
        String advice =
            "in every run the test ends before thread \""
                + thread.thread.getName()
                + "\" "
                + unmade.get()
                + ". Have the test wait for that thread";
        process.context.requirements().miss(awaited, new Requirements.Gap(advice, 1));
        return;
      }
      settled &= thread.equals(runner) || thread.status != HostThread.Status.RUNNABLE;
    }
    if (settled) {
      process.context.requirements().meet(awaited);
    }
  }

  private StackTraceElement[] ownFrames(HostThread thread) {
    return Stream.of(thread.stack())
        .filter(process.host.code::isOwn)
        .toArray(StackTraceElement[]::new);
  }

  /** A thread that serves requests is in the middle of one at any moment, and has done others. */
  private boolean isRunOnce(HostThread thread) {
    return process.isMain(thread)
        || (thread.isOriginal
            && !thread.thread.isDaemon()
            && (thread.status == HostThread.Status.SLEEPING
                || Stream.of(thread.stack())
                    .noneMatch(frame -> frame.getMethodName().equals("runWorker"))));
  }

  /** Goes inwards only as far as the first loop, since all within one has been done before. */
  private Optional<String> firstUnmade(StackTraceElement[] stack) {
    boolean inUsersCode = false;
    for (StackTraceElement frame : List.of(stack).reversed()) {
      CodeAhead ahead =
          frame.getModuleName() == null ? process.host.code.ahead(frame).orElse(null) : null;
      if (ahead != null) {
        inUsersCode = true;
        Optional<String> unmade = unmade(frame, ahead);
        if (unmade.isPresent() || ahead.inLoop()) {
          return unmade;
        }
      } else if (inUsersCode) {
        break;
      }
    }
    return Optional.empty();
  }

  private Optional<String> unmade(StackTraceElement frame, CodeAhead ahead) {
    if (ahead.assertionLine().isPresent()) {
      return Optional.of(
          "reaches its assertion at "
              + frame.getFileName()
              + ":"
              + ahead.assertionLine().getAsInt());
    }
    return ahead.strings().stream()
        .filter(process.host.state.values()::isAwaited)
        .sorted()
        .findFirst()
        .map(key -> "publishes '" + key + "', which a property asks for");
  }
}
