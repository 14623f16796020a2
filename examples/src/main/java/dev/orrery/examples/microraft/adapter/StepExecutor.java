package dev.orrery.examples.microraft.adapter;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.examples.microraft.Wire;
import io.microraft.executor.RaftNodeExecutor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Runs MicroRaft's tasks inside the node's handlers, and its delayed tasks on the node's timers.
 */
final class StepExecutor implements RaftNodeExecutor {
  /** A task's class names its timer. A lambda's class has another name in every JVM. */
  private static final ClassValue<String> NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> task) {
          return task.isSynthetic() ? "Task" : task.getSimpleName().replace("Task", "");
        }
      };

  private final Supplier<Context<Wire>> context;
  private final Deque<Runnable> ready = new ArrayDeque<>();
  private final Map<String, Runnable> delayed = new HashMap<>();

  StepExecutor(Supplier<Context<Wire>> context) {
    this.context = context;
  }

  @Override
  public void execute(Runnable task) {
    ready.add(task);
  }

  @Override
  public void submit(Runnable task) {
    ready.add(task);
  }

  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    String kind = NAMES.get(task.getClass());
    String timer = kind;
    for (int n = 2; delayed.containsKey(timer); n++) {
      timer = kind + "-" + n;
    }
    delayed.put(timer, task);
    context.get().setTimer(timer, Duration.ofNanos(unit.toNanos(delay)));
  }

  /** Makes the task of a timer that has fired ready. */
  void due(String timer) {
    ready.add(requireNonNull(delayed.remove(timer), timer));
  }

  /** Runs the ready tasks, and those that they make ready. */
  void drain() {
    for (Runnable task = ready.poll(); task != null; task = ready.poll()) {
      task.run();
    }
  }
}
