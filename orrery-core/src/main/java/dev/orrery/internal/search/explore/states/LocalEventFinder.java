package dev.orrery.internal.search.explore.states;

import dev.orrery.Fault;
import dev.orrery.internal.engine.ActionRule;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Timer;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Lists the timers, actions, faults and recoveries that are possible in one local state. */
final class LocalEventFinder {
  private final SearchConfig config;
  private final Declarations world;
  private final NodeState nodeState;
  private final LocalState local;
  private final List<LocalEvent> events = new ArrayList<>();

  private LocalEventFinder(SearchConfig config, Declarations world, LocalState local) {
    this.config = config;
    this.world = world;
    this.nodeState = world.nodes.get(local.index);
    this.local = local;
  }

  /**
   * @param world one in which this local state has been loaded
   */
  static LocalEvent[] of(SearchConfig config, Declarations world, LocalState local) {
    LocalEventFinder list = new LocalEventFinder(config, world, local);
    list.addTimers();
    list.addActions();
    list.addRecoveries();
    for (int rule : config.rules(local.index, Fault.Kind.values())) {
      list.addFault(rule);
    }
    return list.events.toArray(LocalEvent[]::new);
  }

  private void addTimers() {
    if (nodeState.isRunning() && !nodeState.timersPaused) {
      for (Timer timer : nodeState.timers.values()) {
        long due = config.isTimed() ? timer.due : 0;
        events.add(
            new LocalEvent(
                StateTransition.Kind.TIMER,
                new Step.Fire(nodeState.name(), timer.name()),
                SearchConfig.UNBOUNDED,
                -1,
                due));
      }
    }
  }

  private void addActions() {
    for (int i = 0; i < world.actions.size(); i++) {
      ActionRule<?> action = world.actions.get(i);
      if (action.nodes.contains(nodeState) && action.isReadyOn(nodeState)) {
        StateTransition.Kind kind =
            action.isFair ? StateTransition.Kind.FAIR_ACTION : StateTransition.Kind.ACTION;
        events.add(
            new LocalEvent(
                kind, new Step.Act(nodeState.name(), action.name), config.actionCounter(i), -1, 0));
      }
    }
  }

  private void addRecoveries() {
    String node = nodeState.name();
    if (local.environment.status.restarts()) {
      events.add(LocalEvent.recovery(new Step.Start(node)));
    }
    if (nodeState.paused) {
      events.add(LocalEvent.recovery(new Step.Resume(node, false)));
    }
    if (nodeState.timersPaused) {
      events.add(LocalEvent.recovery(new Step.Resume(node, true)));
    }
    if (nodeState.storage.canSuffer(Step.DiskFault.Trouble.NOT_FULL)) {
      events.add(LocalEvent.recovery(new Step.DiskFault(node, Step.DiskFault.Trouble.NOT_FULL)));
    }
  }

  private void addFault(int rule) {
    Fault.Terms fault = world.faults.get(rule);
    for (Step.OnNode step : config.isTimed() ? withClock(fault) : withoutClock(fault)) {
      if (nodeState.up && world.seal().transitions.obstacle(step) == null) {
        events.add(
            new LocalEvent(StateTransition.Kind.FAULT, step, config.faultCounter(rule), rule, 0));
      }
    }
  }

  /**
   * The steps of a fault in a search with no clock. Pauses have none, since any step can already be
   * delayed.
   */
  private List<Step.OnNode> withoutClock(Fault.Terms fault) {
    return switch (fault.kind()) {
      case RESTART, CRASH -> List.of(new Step.Crash(nodeState.name(), false, Step.Crash.NOW));
      case STOP -> List.of(new Step.Stop(nodeState.name()));
      case POWER_LOSS -> List.of(new Step.Crash(nodeState.name(), true, Step.Crash.NOW));
      case DISK_FULL -> disk(Step.DiskFault.Trouble.FULL);
      case DISK_ERROR -> disk(Step.DiskFault.Trouble.IO_ERROR);
      case SYNC_FAILURE -> disk(Step.DiskFault.Trouble.SYNC_FAILURE);
      case BIT_FLIP -> disk(Step.DiskFault.Trouble.BIT_FLIP);
      default -> List.of();
    };
  }

  private List<Step.OnNode> withClock(Fault.Terms fault) {
    String node = nodeState.name();
    long size = fault.size();
    return switch (fault.kind()) {
      case PAUSE -> List.of(new Step.Pause(node, false));
      case LATE_TIMERS -> List.of(new Step.Pause(node, true));
      case CLOCK_STEP ->
          LongStream.of(Math.min(config.tick, size), size)
              .distinct()
              .flatMap(nanos -> LongStream.of(nanos, -nanos))
              .<Step.OnNode>mapToObj(nanos -> new Step.StepClock(node, nanos, Step.StepClock.NOW))
              .toList();
      case CLOCK_DRIFT ->
          nodeState.clock.ppm() != 0
              ? List.of()
              : List.of(new Step.Drift(node, size), new Step.Drift(node, -size));
      default -> withoutClock(fault);
    };
  }

  private List<Step.OnNode> disk(Step.DiskFault.Trouble trouble) {
    return List.of(new Step.DiskFault(nodeState.name(), trouble));
  }
}
