package dev.orrery.internal.script;

import dev.orrery.Addresses;
import dev.orrery.NodeId;
import dev.orrery.internal.show.StepText;
import dev.orrery.internal.world.Chance;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.trace.Step;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Takes a script's steps, and ends the script at the first that is impossible or breaks something.
 */
final class Stage {
  final Machine machine;
  private List<Long> draws = List.of();

  Stage(Machine machine) {
    this.machine = machine;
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
    take(step, Chance.Source.of(takeDraws()));
  }

  void take(Step step, Chance.Source source) {
    String obstacle = machine.rules.obstacle(step);
    if (obstacle != null) {
      throw impossible(StepText.phrase(step, ""), obstacle);
    }
    perform(source, () -> machine.rules.take(step));
  }

  void perform(Chance.Source source, Runnable step) {
    checkGoing();
    machine.chance.supply(source);
    step.run();
    checkGoing();
  }

  void checkGoing() {
    if (machine.hasFailed()) {
      throw new ScriptStop(ScriptStop.lastStep(machine));
    }
  }

  ScriptStop impossible(String phrase, String why) {
    machine.fail(Failure.violation(ScriptStop.POSSIBLE, "the step is not possible: " + why));
    return new ScriptStop("Step " + (machine.steps() + 1) + " (" + phrase + ")");
  }

  ScriptStop disappointed(String expectation, String reason) {
    machine.fail(Failure.violation(expectation, reason));
    return new ScriptStop(ScriptStop.lastStep(machine));
  }

  /** Takes a step on each of some nodes. */
  void each(Addresses nodes, Function<String, Step> step) {
    names(nodes).forEach(name -> take(step.apply(name)));
  }

  static List<String> names(Addresses nodes) {
    return nodes.ids().stream().map(NodeId::name).toList();
  }
}
