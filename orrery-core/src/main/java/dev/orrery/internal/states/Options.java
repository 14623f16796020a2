package dev.orrery.internal.states;

import dev.orrery.Fault;
import dev.orrery.internal.world.ActionRule;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Lists what can happen at a node without a message. */
final class Options {
  private final Scope scope;
  private final Declarations world;
  private final Slot slot;
  private final Local local;
  private final List<Option> options = new ArrayList<>();

  private Options(Scope scope, Declarations world, Local local) {
    this.scope = scope;
    this.world = world;
    this.slot = world.slots.get(local.index);
    this.local = local;
  }

  /**
   * @param world one in which this local state has been loaded
   */
  static Option[] of(Scope scope, Declarations world, Local local) {
    Options list = new Options(scope, world, local);
    list.addTimers();
    list.addActions();
    list.addRecoveries();
    for (int rule : scope.rules(local.index, Fault.Kind.values())) {
      list.addFault(rule);
    }
    return list.options.toArray(Option[]::new);
  }

  private void addTimers() {
    if (slot.isRunning() && !slot.timersPaused) {
      for (Timer timer : slot.timers.values()) {
        long due = scope.isTimed() ? timer.due : 0;
        options.add(
            new Option(
                Move.Kind.TIMER, new Step.Fire(slot.name(), timer.name()), Scope.FREE, -1, due));
      }
    }
  }

  private void addActions() {
    for (int i = 0; i < world.actions.size(); i++) {
      ActionRule<?> action = world.actions.get(i);
      if (action.nodes.contains(slot) && action.isReadyOn(slot)) {
        Move.Kind kind = action.isFair ? Move.Kind.FAIR_ACTION : Move.Kind.ACTION;
        options.add(
            new Option(
                kind, new Step.Act(slot.name(), action.name), scope.actionCounter(i), -1, 0));
      }
    }
  }

  private void addRecoveries() {
    String node = slot.name();
    if (local.surroundings.life.restarts()) {
      options.add(Option.recovery(new Step.Start(node)));
    }
    if (slot.paused) {
      options.add(Option.recovery(new Step.Resume(node, false)));
    }
    if (slot.timersPaused) {
      options.add(Option.recovery(new Step.Resume(node, true)));
    }
    if (slot.storage.canSuffer(Step.DiskFault.Trouble.NOT_FULL)) {
      options.add(Option.recovery(new Step.DiskFault(node, Step.DiskFault.Trouble.NOT_FULL)));
    }
  }

  private void addFault(int rule) {
    Fault.Terms fault = world.faults.get(rule);
    for (Step.OnNode step : scope.isTimed() ? withClock(fault) : withoutClock(fault)) {
      if (slot.up && world.seal().rules.obstacle(step) == null) {
        options.add(new Option(Move.Kind.FAULT, step, scope.faultCounter(rule), rule, 0));
      }
    }
  }

  /** Without a clock every step can already be put off for any time, so pauses add nothing. */
  private List<Step.OnNode> withoutClock(Fault.Terms fault) {
    return switch (fault.kind()) {
      case RESTART, CRASH -> List.of(new Step.Crash(slot.name(), false, Step.Crash.NOW));
      case STOP -> List.of(new Step.Stop(slot.name()));
      case POWER_LOSS -> List.of(new Step.Crash(slot.name(), true, Step.Crash.NOW));
      case DISK_FULL -> disk(Step.DiskFault.Trouble.FULL);
      case DISK_ERROR -> disk(Step.DiskFault.Trouble.IO_ERROR);
      case SYNC_FAILURE -> disk(Step.DiskFault.Trouble.SYNC_FAILURE);
      case BIT_FLIP -> disk(Step.DiskFault.Trouble.BIT_FLIP);
      default -> List.of();
    };
  }

  private List<Step.OnNode> withClock(Fault.Terms fault) {
    String node = slot.name();
    long size = fault.size();
    return switch (fault.kind()) {
      case PAUSE -> List.of(new Step.Pause(node, false));
      case LATE_TIMERS -> List.of(new Step.Pause(node, true));
      case CLOCK_STEP ->
          LongStream.of(Math.min(scope.tick, size), size)
              .distinct()
              .flatMap(nanos -> LongStream.of(nanos, -nanos))
              .<Step.OnNode>mapToObj(nanos -> new Step.StepClock(node, nanos, Step.StepClock.NOW))
              .toList();
      case CLOCK_DRIFT ->
          slot.clock.ppm() != 0
              ? List.of()
              : List.of(new Step.Drift(node, size), new Step.Drift(node, -size));
      default -> withoutClock(fault);
    };
  }

  private List<Step.OnNode> disk(Step.DiskFault.Trouble trouble) {
    return List.of(new Step.DiskFault(slot.name(), trouble));
  }
}
