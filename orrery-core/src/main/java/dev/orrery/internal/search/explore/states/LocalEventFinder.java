package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.ActionRule;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Timer;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;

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
    for (int rule : config.rules(local.index)) {
      list.addFault(rule);
    }
    return list.events.toArray(LocalEvent[]::new);
  }

  private void addTimers() {
    if (nodeState.isRunning() && !nodeState.areTimersPaused()) {
      for (Timer timer : nodeState.timers().values()) {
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
            action.isFair() ? StateTransition.Kind.FAIR_ACTION : StateTransition.Kind.ACTION;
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
    if (nodeState.isPaused()) {
      events.add(LocalEvent.recovery(new Step.Resume(node, false)));
    }
    if (nodeState.areTimersPaused()) {
      events.add(LocalEvent.recovery(new Step.Resume(node, true)));
    }
    if (nodeState.storage.canSuffer(Step.DiskFault.Trouble.NOT_FULL)) {
      events.add(LocalEvent.recovery(new Step.DiskFault(node, Step.DiskFault.Trouble.NOT_FULL)));
    }
  }

  private void addFault(int rule) {
    FaultRule fault = world.faults.get(rule);
    for (Step.OnNode step : FaultKind.of(fault).moves(fault, nodeState, config.tick)) {
      // The machine of a node that has exited can still lose power.
      boolean exposed = nodeState.isUp() || (nodeState.hasEnded() && step instanceof Step.Crash);
      if (exposed && world.seal().transitions.obstacle(step) == null) {
        events.add(
            new LocalEvent(StateTransition.Kind.FAULT, step, config.faultCounter(rule), rule, 0));
      }
    }
  }
}
