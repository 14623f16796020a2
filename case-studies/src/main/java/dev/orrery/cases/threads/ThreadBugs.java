package dev.orrery.cases.threads;

import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.util.List;
import java.util.Map;

/** One host that runs one of the small programs, as it is or with its bug fixed. */
public final class ThreadBugs implements SystemDefinition {
  private interface Pattern {
    void run(boolean fixed) throws Exception;
  }

  private static final List<Map.Entry<String, Pattern>> PATTERNS =
      List.of(
          Map.entry("lost-update", AtomicityBugs::lostUpdate),
          Map.entry("overdraft", AtomicityBugs::overdraft),
          Map.entry("lazy-initialisation", AtomicityBugs::lazyInitialisation),
          Map.entry("absent-then-put", AtomicityBugs::absentThenPut),
          Map.entry("torn-transfer", AtomicityBugs::tornTransfer),
          Map.entry("wrong-lock", AtomicityBugs::wrongLock),
          Map.entry("add-while-iterating", AtomicityBugs::addWhileIterating),
          Map.entry("parallel-stream", AtomicityBugs::parallelStream),
          Map.entry("shared-date-format", AtomicityBugs::sharedDateFormat),
          Map.entry("aba", AtomicityBugs::aba),
          Map.entry("use-before-initialisation", OrderBugs::useBeforeInitialisation),
          Map.entry("close-before-done", OrderBugs::closeBeforeDone),
          Map.entry("reorder-among-many", OrderBugs::reorderAmongMany),
          Map.entry("two-stages", OrderBugs::twoStages),
          Map.entry("two-stages-among-many", OrderBugs::twoStagesAmongMany),
          Map.entry("two-stages-beside-idle-threads", OrderBugs::twoStagesBesideIdleThreads),
          Map.entry("lost-notification", WaitingBugs::lostNotification),
          Map.entry("wrong-waiter", WaitingBugs::wrongWaiter),
          Map.entry("wait-without-loop", WaitingBugs::waitWithoutLoop),
          Map.entry("dining-philosophers", WaitingBugs::diningPhilosophers),
          Map.entry("retiring-worker", WaitingBugs::retiringWorker),
          Map.entry("stop-flag", VisibilityBugs::stopFlag),
          Map.entry("message-passing", VisibilityBugs::messagePassing),
          Map.entry("store-buffering", VisibilityBugs::storeBuffering),
          Map.entry("double-checked-locking", VisibilityBugs::doubleCheckedLocking));

  /** The names of the programs. */
  public static List<String> names() {
    return PATTERNS.stream().map(Map.Entry::getKey).toList();
  }

  /** The program of a name. */
  public static Program program(String name, boolean fixed) {
    int index = names().indexOf(name);
    return Program.of(() -> PATTERNS.get(index).getValue().run(fixed));
  }

  @Override
  public void define(World world) {
    String name = world.option("pattern", "which program runs", names().toArray(String[]::new));
    boolean fixed = world.option("fixed", "whether its bug is fixed", "no", "yes").equals("yes");
    world.host("app", program(name, fixed));
  }
}
