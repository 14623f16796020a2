package dev.orrery.internal.search.script;

import dev.orrery.Addresses;
import dev.orrery.NodeId;
import dev.orrery.internal.engine.DecisionSource;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.spi.Failure;
import dev.orrery.trace.Step;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Takes a script's steps, and ends the script at the first that is impossible or breaks something.
 */
final class ScriptRunner {
  final Simulator simulator;
  private List<Long> draws = List.of();

  ScriptRunner(Simulator simulator) {
    this.simulator = simulator;
  }

  void drawNext(long... next) {
    draws = Arrays.stream(next).boxed().toList();
  }

  boolean hasDraws() {
    return !draws.isEmpty();
  }

  List<Long> takeDraws() {
    List<Long> taken = draws;
    draws = List.of();
    return taken;
  }

  void take(Step step) {
    take(step, DecisionSource.StepDraws.of(takeDraws()));
  }

  void take(Step step, DecisionSource.StepDraws source) {
    String obstacle = simulator.transitions.obstacle(step);
    if (obstacle != null) {
      throw impossible(StepText.phrase(step, ""), obstacle);
    }
    perform(source, () -> simulator.transitions.take(step));
  }

  void perform(DecisionSource.StepDraws source, Runnable step) {
    checkGoing();
    simulator.decisions.supply(source);
    step.run();
    checkGoing();
  }

  void checkGoing() {
    if (simulator.hasFailed()) {
      throw new ScriptStop(ScriptStop.lastStep(simulator));
    }
  }

  ScriptStop impossible(String phrase, String why) {
    simulator.fail(Failure.violation(ScriptStop.POSSIBLE, "the step is not possible: " + why));
    return new ScriptStop("Step " + (simulator.steps() + 1) + " (" + phrase + ")");
  }

  ScriptStop disappointed(String expectation, String reason) {
    simulator.fail(Failure.violation(expectation, reason));
    return new ScriptStop(ScriptStop.lastStep(simulator));
  }

  /** Takes a step on each of some nodes. */
  void each(Addresses nodes, Function<String, Step> step) {
    names(nodes).forEach(name -> take(step.apply(name)));
  }

  static List<String> names(Addresses nodes) {
    return nodes.ids().stream().map(NodeId::name).toList();
  }
}
