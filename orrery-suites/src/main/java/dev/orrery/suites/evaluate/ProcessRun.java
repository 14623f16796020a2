package dev.orrery.suites.evaluate;

import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.internal.Folders;
import dev.orrery.suites.internal.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a real workflow's process, whose requests this answers as the outside world. A
 * workflow waits for each answer, and none is given before the kill has been considered, so load
 * cannot change a verdict.
 */
final class ProcessRun {
  private static final Duration POLL = Duration.ofMillis(2);
  private static final int KILLED = 128 + 9;

  /** A life that asks for each step more often than this is going round in circles. */
  private static final int MOST_REQUESTS_PER_STEP = 20;

  private final StepGraph graph;
  private final WorkDirectory directory;
  private final ChildProcess child;
  private final Duration timeout;
  private final List<Observation> seen;
  private final Set<Path> waiting = new LinkedHashSet<>();
  private final Set<String> asked = new HashSet<>();
  private final int mostRequests;
  private int requests;
  private long clock;
  private @Nullable Records atDeath;
  private long lastActivity = System.nanoTime();

  /**
   * Whether answers to siblings are kept back until every worker is busy, to prove that they can
   * be.
   */
  private boolean gathering;

  ProcessRun(
      StepGraph graph,
      WorkDirectory directory,
      ChildProcess child,
      Duration timeout,
      List<Observation> seen) {
    this.graph = graph;
    this.directory = directory;
    this.child = child;
    this.timeout = timeout;
    this.seen = seen;
    this.mostRequests = MOST_REQUESTS_PER_STEP * graph.steps.size();
    this.gathering = graph.scenario.demandsConcurrency();
  }

  /** Serves the workflow to its end, and says whether that was the kill. */
  boolean serve(@Nullable KillPoint kill, BooleanSupplier stop) throws IOException {
    while (child.isAlive()) {
      if (stop.getAsBoolean()) {
        throw new CancellationException("interrupted");
      }
      receive();
      if (kill != null && isReached(kill)) {
        break;
      } else if (requests > mostRequests || silentFor() > timeout.toNanos()) {
        return giveUp();
      }
      answer();
      child.await(POLL);
    }
    boolean struck = child.isAlive();
    int status = finish();
    // After its last checkpoint a workflow may end before the kill, which leaves the same.
    boolean endedFirst =
        kill != null && kill.atCheckpoint() && isReached(kill) && status == Job.COMPLETE;
    if ((struck && status == KILLED) || endedFirst) {
      return true;
    } else if (status == KILLED) {
      seen.add(
          new Observation.Spoiled("something else killed the workflow, such as a lack of memory"));
      return false;
    }
    seen.add(
        new Observation.Exited(
            status, graph.scenario.budget() == null ? 0 : clock, directory.records()));
    if (kill != null) {
      seen.add(new Observation.Spoiled("the kill at " + kill + " missed: the workflow had ended"));
    }
    return false;
  }

  /**
   * Whether anything goes on with the workflow within this time of the kill. To an engine that
   * survived, the requests that were cleared away look like answers.
   */
  boolean goesOnWithin(Duration time, BooleanSupplier stop) throws IOException {
    long deadline = System.nanoTime() + time.toNanos();
    while (directory.records().equals(atDeath) && directory.requests(1).isEmpty()) {
      if (stop.getAsBoolean()) {
        throw new CancellationException("interrupted");
      } else if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  private boolean giveUp() throws IOException {
    String reason =
        requests > mostRequests
            ? "the workflow made more than " + Text.count(mostRequests, "request")
            : "the workflow hung: it neither asked for a step nor ended for "
                + Text.duration(timeout.toNanos());
    finish();
    seen.add(new Observation.Broke(reason, true));
    return false;
  }

  /** A request that the dead workflow left has reached the outside world all the same. */
  private int finish() throws IOException {
    int status = child.kill();
    receive();
    atDeath = directory.records();
    for (Path request : waiting) {
      Folders.delete(request);
    }
    return status;
  }

  private long silentFor() {
    return System.nanoTime() - lastActivity;
  }

  private void receive() throws IOException {
    for (Path request : directory.requests(mostRequests + 1)) {
      if (waiting.add(request)) {
        String step = directory.stepOf(request);
        seen.add(new Observation.Received(step, directory.records()));
        asked.add(step);
        requests++;
        lastActivity = System.nanoTime();
      }
    }
  }

  private boolean isReached(KillPoint kill) {
    return kill.atCheckpoint()
        ? directory.records().hasCheckpoint(graph.number(kill.step()))
        : asked.contains(kill.step());
  }

  private void answer() throws IOException {
    gathering &=
        waiting.size() < graph.scenario.workers()
            && (waiting.isEmpty() || silentFor() < timeout.toNanos() / 2);
    for (Path request : List.copyOf(waiting)) {
      int number = graph.number(directory.stepOf(request));
      if (!gathering || number < 0 || graph.steps.get(number).needs().isEmpty()) {
        if (number >= 0) {
          WorkflowStep step = graph.steps.get(number);
          clock = Math.max(clock, graph.earliestStart(step) + step.millis());
          directory.setClock(clock);
        }
        seen.add(new Observation.Answered(directory.stepOf(request)));
        waiting.remove(request);
        Folders.delete(request);
        lastActivity = System.nanoTime();
      }
    }
  }
}
