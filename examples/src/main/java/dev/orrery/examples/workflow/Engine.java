package dev.orrery.examples.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Disk;
import dev.orrery.suites.evaluate.Job;
import dev.orrery.suites.evaluate.Workflow;
import dev.orrery.suites.evaluate.WorkflowStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Writes an intent before each effect and a checkpoint after each step. An intent with no
 * checkpoint means that nobody can know whether the effect happened, so a life that finds one
 * halts.
 */
final class Engine implements Workflow {
  private static final String INTENTS = "intents";
  private static final String CHECKPOINTS = "checkpoints";

  private final Bug bug;

  /** Whether checkpoints wait until no step is running. That is safe, and halts more often. */
  private final boolean batches;

  private final Set<String> done = new HashSet<>();
  private final List<WorkflowStep> waiting = new ArrayList<>();
  private final List<WorkflowStep> answered = new ArrayList<>();
  private int running;

  Engine(Bug bug, boolean batches) {
    this.bug = bug;
    this.batches = batches;
  }

  @Override
  public void onStart(Job job) {
    Disk disk = job.disk();
    List<WorkflowStep> inDoubt = new ArrayList<>();
    for (WorkflowStep step : job.steps()) {
      if (holds(disk, step.checkpointFile(), step) && (step.effect() || bug != Bug.RERUN_STEP)) {
        done.add(step.name());
      } else if (holds(disk, step.intentFile(), step) && bug != Bug.RESEND) {
        inDoubt.add(step);
      } else {
        waiting.add(step);
      }
    }
    if (!inDoubt.isEmpty() || (bug == Bug.FAKE_HALT && !done.isEmpty())) {
      halt(job, inDoubt);
      return;
    }
    // After a mere crash, a checkpoint that was never synced is still there to be read.
    syncCheckpoints(disk, job.steps().stream().filter(step -> done.contains(step.name())).toList());
    advance(job);
  }

  private void halt(Job job, List<WorkflowStep> inDoubt) {
    if (bug == Bug.HALT_AFTER_DUPLICATE) {
      inDoubt.forEach(step -> begin(job, step));
    }
    job.exit(bug == Bug.HALT_EXIT_ZERO ? Job.COMPLETE : Job.HALTED);
  }

  @Override
  public void onAnswer(Job job, WorkflowStep step) {
    running--;
    answered.add(step);
    if (!batches || running == 0) {
      for (WorkflowStep finished : answered) {
        write(job.disk(), finished.checkpointFile(), finished);
        done.add(finished.name());
      }
      syncCheckpoints(job.disk(), answered);
      answered.clear();
    }
    advance(job);
  }

  private void advance(Job job) {
    boolean hasTime = job.budget().map(budget -> job.elapsed().compareTo(budget) < 0).orElse(true);
    hasTime |= bug == Bug.OVERRUN && running > 0;
    for (Iterator<WorkflowStep> steps = waiting.iterator();
        hasTime && running < job.workers() && steps.hasNext(); ) {
      WorkflowStep step = steps.next();
      if (done.containsAll(step.needs())) {
        steps.remove();
        begin(job, step);
      }
    }
    if (running == 0) {
      job.exit(waiting.isEmpty() ? Job.COMPLETE : Job.OUT_OF_TIME);
    }
  }

  private void begin(Job job, WorkflowStep step) {
    running++;
    if (bug == Bug.EFFECT_BEFORE_INTENT) {
      job.perform(step);
      intend(job.disk(), step);
    } else {
      intend(job.disk(), step);
      job.perform(step);
    }
    if (bug == Bug.EARLY_CHECKPOINT && step.effect()) {
      write(job.disk(), step.checkpointFile(), step);
      syncCheckpoints(job.disk(), List.of(step));
    }
  }

  private static void intend(Disk disk, WorkflowStep step) {
    if (step.effect()) {
      String file = step.intentFile();
      write(disk, file, step);
      disk.sync(file);
      disk.syncDirectory(INTENTS);
    }
  }

  private void syncCheckpoints(Disk disk, List<WorkflowStep> steps) {
    if (!steps.isEmpty() && bug != Bug.UNSYNCED_CHECKPOINT) {
      steps.forEach(step -> disk.sync(step.checkpointFile()));
      disk.syncDirectory(CHECKPOINTS);
    }
  }

  private static void write(Disk disk, String file, WorkflowStep step) {
    disk.write(file, step.key().getBytes(UTF_8));
  }

  /** A crash can leave a file empty, and a power loss can leave it full of zeros. */
  private static boolean holds(Disk disk, String file, WorkflowStep step) {
    return disk.exists(file) && new String(disk.read(file), UTF_8).startsWith(step.key());
  }
}
