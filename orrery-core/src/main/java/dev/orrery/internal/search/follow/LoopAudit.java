package dev.orrery.internal.search.follow;

import dev.orrery.TimerRule;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.Network;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.StateFingerprint;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Checks the claims in an exhaustive search's counterexample that are no step of the system: that a
 * loop can repeat for ever under fairness, and that nothing more can happen. After a fix the same
 * steps may be possible and the claim false.
 */
final class LoopAudit {
  private final Simulator simulator;

  /**
   * What has been possible ever since the loop began, and has not been done. Null outside a loop.
   */
  private @Nullable Set<String> starved;

  private long printAtStart;

  LoopAudit(Simulator simulator) {
    this.simulator = simulator;
  }

  /** Why a step's claim is false, or null if it makes none or a true one. */
  @Nullable String obstacle(Step step) {
    if (step instanceof Step.Stuck) {
      return tasks(false).stream()
          .findFirst()
          .map(task -> "this can still happen: " + task)
          .orElse(null);
    } else if (!(step instanceof Step.Judge) || starved == null) {
      return null;
    } else if (print() != printAtStart) {
      return "the loop no longer comes back to the state in which it began";
    }
    starved.retainAll(tasks(true));
    return starved.stream()
        .findFirst()
        .map(task -> "the loop is not fair, since it puts this off for ever: " + task)
        .orElse(null);
  }

  /** Call just before a step is taken. */
  void before(Step step) {
    if (step instanceof Step.Watch watch && watch.loop()) {
      starved = tasks(true);
      printAtStart = print();
    } else if (starved != null) {
      starved.retainAll(tasks(true));
      Envelope message =
          step instanceof Step.OnMessage on ? simulator.transitions.find(on.message()) : null;
      starved.remove(message == null ? StepText.phrase(step, "") : message.toString());
    }
  }

  private Set<String> tasks(boolean onlyFair) {
    Set<String> tasks = new TreeSet<>();
    List<Envelope> messages = simulator.network.messages();
    messages.stream()
        .filter(message -> simulator.network.fate(message) != Network.Fate.WAITS)
        .forEach(message -> tasks.add(message.toString()));
    for (NodeState node : simulator.world.nodes) {
      for (String timer :
          node.isRunning() && !node.areTimersPaused() ? node.timers().keySet() : Set.<String>of()) {
        TimerRule rule = simulator.world.timerRules.of(timer);
        if (rule == null
            || messages.stream().noneMatch(message -> rule.waitsFor(node.id(), timer, message))) {
          tasks.add(StepText.phrase(new Step.Fire(node.name(), timer), ""));
        }
      }
      simulator.world.actions.stream()
          .filter(
              action ->
                  (action.isFair() || !onlyFair)
                      && action.nodes.contains(node)
                      && action.isEnabledOn(node))
          .forEach(
              action -> tasks.add(StepText.phrase(new Step.Act(node.name(), action.name), "")));
    }
    return tasks;
  }

  private long print() {
    long print =
        simulator.network.messages().stream()
            .mapToLong(message -> Mix.of(message.channel.key, message.hash))
            .sum();
    for (NodeState node : simulator.world.nodes) {
      print =
          Mix.of(
              print,
              node.isUp()
                  ? StateFingerprint.roughly(
                      List.of(node.node(), Set.copyOf(node.timers().keySet())))
                  : 0);
    }
    return print;
  }
}
