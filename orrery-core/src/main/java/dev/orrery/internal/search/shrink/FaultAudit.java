package dev.orrery.internal.search.shrink;

import dev.orrery.Fault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls off a run whose faults the system did not allow. Removing steps can leave a pause that
 * never ends, or move a crash to a moment at which its condition is false.
 */
final class FaultAudit implements StepFollower.StepFilter {
  /** A fault that lasts, and the rules that could have made it. */
  private static final class Open {
    final List<Fault.Terms> rules;
    final BooleanSupplier isOn;

    /** Negative until an armed crash strikes. */
    long since = -1;

    Open(List<Fault.Terms> rules, BooleanSupplier isOn) {
      this.rules = rules;
      this.isOn = isOn;
    }
  }

  private final Simulator simulator;
  private final long mostSteps;
  private final List<Open> open = new ArrayList<>();
  private long lastTime;
  private @Nullable Envelope lastDelivered;

  FaultAudit(Simulator simulator, long mostSteps) {
    this.simulator = simulator;
    this.mostSteps = mostSteps;
  }

  @Override
  public boolean allows(Step step) {
    if (simulator.steps() > mostSteps || !lastedAsAllowed()) {
      return false;
    }
    lastTime = simulator.now();
    List<Fault.Kind> kinds = kindsOf(step);
    boolean allowed = kinds.isEmpty() || begin(step, kinds);
    lastDelivered =
        step instanceof Step.Deliver deliver ? simulator.transitions.find(deliver.message()) : null;
    if (step instanceof Step.Settle) {
      allowed = open.stream().allMatch(fault -> fits(fault, simulator.now(), true));
      open.clear();
    }
    return allowed;
  }

  /** Takes stock of what the last step began or ended, and of how long the rest have lasted. */
  boolean lastedAsAllowed() {
    for (Iterator<Open> faults = open.iterator(); faults.hasNext(); ) {
      Open fault = faults.next();
      boolean on = fault.isOn.getAsBoolean();
      if (on && fault.since < 0) {
        fault.since = lastTime;
      }
      if (!fits(fault, on ? simulator.now() : lastTime, !on)) {
        return false;
      } else if (!on && fault.since >= 0) {
        faults.remove();
      }
    }
    return true;
  }

  private static boolean fits(Open fault, long time, boolean ended) {
    long lasted = time - fault.since;
    return fault.since < 0
        || fault.rules.stream()
            .anyMatch(
                rule ->
                    (rule.longest() == null || lasted <= rule.longest().toNanos())
                        && (!ended || lasted >= rule.shortest().toNanos()));
  }

  private boolean begin(Step step, List<Fault.Kind> kinds) {
    List<NodeState> involved = Steps.nodesOf(step).stream().map(simulator.world::node).toList();
    List<Fault.Terms> rules =
        simulator.world.faults.stream()
            .filter(
                rule ->
                    kinds.contains(rule.kind())
                        && involved.stream().anyMatch(node -> permits(rule, node)))
            .toList();
    BooleanSupplier isOn = stateOf(step, involved.get(0));
    if (isOn != null) {
      open.add(new Open(rules, isOn));
    }
    return !rules.isEmpty();
  }

  private boolean permits(Fault.Terms rule, NodeState node) {
    Class<?> after = rule.after();
    boolean rightMoment =
        after == null
            || (lastDelivered != null
                && lastDelivered.channel.to.equals(node)
                && after.isInstance(lastDelivered.payload()));
    return rightMoment && Declarations.permits(rule, node);
  }

  private @Nullable BooleanSupplier stateOf(Step step, NodeState node) {
    if (step instanceof Step.Crash || step instanceof Step.Stop) {
      return () -> !node.isUp();
    } else if (step instanceof Step.Pause pause) {
      return () -> pause.timersOnly() ? node.timersPaused : node.paused;
    } else if (step instanceof Step.Cut cut) {
      Step heal = new Step.Heal(cut.from(), cut.to(), cut.bothWays(), cut.clog());
      return () -> simulator.transitions.obstacle(heal) == null;
    } else if (step instanceof Step.Disconnect close) {
      return () -> simulator.network.isClosed(node, simulator.world.node(close.peer()));
    } else if (step instanceof Step.Drift) {
      return () -> node.clock.ppm() != 0;
    } else if (step instanceof Step.DiskFault fault
        && fault.trouble() == Step.DiskFault.Trouble.FULL) {
      return () -> node.storage.canSuffer(Step.DiskFault.Trouble.NOT_FULL);
    }
    return null;
  }

  private static List<Fault.Kind> kindsOf(Step step) {
    if (step instanceof Step.Crash crash) {
      return crash.powerLoss()
          ? List.of(Fault.Kind.POWER_LOSS)
          : List.of(Fault.Kind.RESTART, Fault.Kind.CRASH);
    } else if (step instanceof Step.Stop) {
      return List.of(Fault.Kind.STOP);
    } else if (step instanceof Step.Pause pause) {
      return List.of(pause.timersOnly() ? Fault.Kind.LATE_TIMERS : Fault.Kind.PAUSE);
    } else if (step instanceof Step.Cut cut) {
      return List.of(cut.clog() ? Fault.Kind.CLOG : Fault.Kind.PARTITION);
    } else if (step instanceof Step.Disconnect) {
      return List.of(Fault.Kind.DISCONNECT);
    } else if (step instanceof Step.StepClock) {
      return List.of(Fault.Kind.CLOCK_STEP);
    } else if (step instanceof Step.Drift drift && drift.ppm() != 0) {
      return List.of(Fault.Kind.CLOCK_DRIFT);
    } else if (step instanceof Step.DiskFault fault) {
      return switch (fault.trouble()) {
        case FULL -> List.of(Fault.Kind.DISK_FULL);
        case IO_ERROR -> List.of(Fault.Kind.DISK_ERROR);
        case SYNC_FAILURE -> List.of(Fault.Kind.SYNC_FAILURE);
        case BIT_FLIP -> List.of(Fault.Kind.BIT_FLIP);
        case NOT_FULL -> List.of();
      };
    }
    return List.of();
  }
}
