package dev.orrery.internal.search.shrink;

import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The check that calls off a shrunk run whose faults the system did not allow. Removing steps can
 * leave a pause that never ends, or move a crash to a moment at which its condition is false.
 */
final class FaultAudit implements StepFollower.StepFilter {
  /** A fault that lasts, and the rules that could have made it. */
  private static final class Open {
    final List<FaultRule> rules;
    final BooleanSupplier isOn;

    /** Negative until an armed crash strikes. */
    long since = -1;

    Open(List<FaultRule> rules, BooleanSupplier isOn) {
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
    boolean allowed = !FaultKind.isBegunBy(step) || begin(step);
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

  private boolean begin(Step step) {
    List<NodeState> involved = Steps.nodesOf(step).stream().map(simulator.world::node).toList();
    List<FaultRule> rules =
        simulator.world.faults.stream()
            .filter(
                rule ->
                    FaultKind.of(rule).beginsWith(step)
                        && involved.stream().anyMatch(node -> permits(rule, node)))
            .toList();
    if (rules.isEmpty()) {
      return false;
    }
    BooleanSupplier isOn = FaultKind.of(rules.get(0)).whileOn(step, involved.get(0), simulator);
    if (isOn != null) {
      open.add(new Open(rules, isOn));
    }
    return true;
  }

  private boolean permits(FaultRule rule, NodeState node) {
    Class<?> after = rule.after();
    boolean rightMoment =
        after == null
            || (lastDelivered != null
                && lastDelivered.channel.to.equals(node)
                && after.isInstance(lastDelivered.payload()));
    return rightMoment && rule.permits(node);
  }
}
