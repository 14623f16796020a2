package dev.orrery.jvm.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.Operation;
import dev.orrery.ThisHost;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.TestHost;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.boot.SimulatedThread;
import dev.orrery.jvm.internal.load.CrossLoaderCopier;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process's {@link ThisHost}. Values are copied inside the simulation, and used outside it. */
final class HostHandle implements TestHost {
  private final HostProcess process;
  private final Deque<Object> inbox = new ArrayDeque<>();
  private final List<HostThread> receivers = new ArrayList<>();

  HostHandle(HostProcess process) {
    this.process = process;
  }

  @Override
  public String name() {
    return process.name();
  }

  @Override
  public List<String> group() {
    return process.host.group;
  }

  @Override
  public int starts() {
    return process.host.starts;
  }

  @Override
  public void publish(String key, @Nullable Object value) {
    Object copy = export(value);
    requireNonNull(process.scheduler.current()).systemCall(false);
    outside(() -> process.context.publish(process.host.state.values(), key, copy));
  }

  void deliver(Object value) {
    inbox.add(requireNonNull(CrossLoaderCopier.copy(value, testLoader())));
    receivers.forEach(process.scheduler::wake);
  }

  /** Whether a thread waits for the test to say something. */
  boolean isAwaited() {
    return !receivers.isEmpty();
  }

  @Override
  public <T> T receive(Class<T> type) throws InterruptedException {
    HostThread thread = requireNonNull(process.scheduler.current());
    while (inbox.isEmpty()) {
      thread.throwIfInterrupted(null);
      receivers.add(thread);
      thread.block(HostThread.Status.POLLING, null, HostThread.NEVER);
      receivers.remove(thread);
    }
    return type.cast(requireNonNull(CrossLoaderCopier.copy(inbox.remove(), process.loader)));
  }

  @Override
  public void emit(Record event) {
    Record copy = (Record) requireNonNull(export(event));
    outside(() -> process.context.emit(copy));
  }

  @Override
  public Operation invoke(Call call) {
    Call copy = (Call) requireNonNull(export(call));
    HostThread thread = requireNonNull(process.scheduler.current());
    return ask(
        () ->
            process.isMain(thread)
                ? process.context.invoke(copy)
                : process.context.invokeOnThread(copy, thread.number));
  }

  @Override
  public void complete(Operation operation, @Nullable Object result) {
    Object copy = export(result);
    outside(() -> process.context.complete(operation, copy));
  }

  @Override
  public void fail(Operation operation) {
    outside(() -> process.context.fail(operation));
  }

  @Override
  public void abandon(Operation operation) {
    outside(() -> process.context.abandon(operation));
  }

  @Override
  public void always(String property, boolean holds) {
    outside(() -> process.host.checks.made(property, process.context.requirements()));
    if (!holds) {
      Bridge.leave();
      StackTraceElement[] stack =
          Stream.of(new Throwable().getStackTrace())
              .filter(frame -> !frame.getClassName().startsWith("com.antithesis."))
              .toArray(StackTraceElement[]::new);
      process.fail(
          Failure.violation(property, "asserted by " + name() + " at " + Frames.caller(stack)));
    }
  }

  @Override
  public void sometimes(String property, boolean holds) {
    outside(() -> process.context.sometimes(property, holds));
  }

  @Override
  public boolean buggify(String point) {
    return ask(() -> process.context.buggify(point));
  }

  @Override
  public void mustEnd(Duration patience) {
    process.timeLimit = new TimeLimit(process, patience);
  }

  @Override
  public void testEnded() {
    HostThread runner = requireNonNull(process.scheduler.current());
    outside(() -> new UnfinishedChecks(process).reportLeftBehind(runner));
  }

  @Override
  public void stop(Failure failure) {
    process.fail(failure);
  }

  private @Nullable Object export(@Nullable Object value) {
    try {
      return CrossLoaderCopier.copy(value, testLoader());
    } catch (BadInputException e) {
      Bridge.leave();
      process.fail(Failure.error(e.getMessage() + Frames.lines(e.getStackTrace())));
      throw e;
    }
  }

  private ClassLoader testLoader() {
    return process.host.program.owner().getClassLoader();
  }

  static void outside(Runnable action) {
    ask(
        () -> {
          action.run();
          return true;
        });
  }

  static <T> T ask(Supplier<T> question) {
    SimulatedThread inside = Bridge.leave();
    try {
      return question.get();
    } finally {
      Bridge.enter(inside);
    }
  }
}
