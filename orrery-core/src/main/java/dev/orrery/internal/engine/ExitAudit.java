package dev.orrery.internal.engine;

import dev.orrery.Host;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Text;
import java.util.List;
import java.util.stream.Collectors;

/** Finds participants that exit with an error in every run, and so leave nothing to test. */
final class ExitAudit {
  private static final int LINES_SHOWN = 3;
  private static final String NODES_SURVIVE = "life of nodes";

  private final Simulator simulator;

  ExitAudit(Simulator simulator) {
    this.simulator = simulator;
  }

  /** Notes an exit with an error. Before any fault, that is more likely the harness's doing. */
  void exitedWithError(NodeState node, int status) {
    node.exitedWithError = true;
    if (!simulator.isDisturbed()) {
      List<String> output = node.node() instanceof Host host ? host.output() : List.of();
      simulator.requirements.miss(
          survivalOf(node),
          node.name()
              + " exits with status "
              + status
              + " before any fault has struck, and lasts through no run. Mend what makes it exit,"
              + " or check its exitStatus() if that is meant"
              + output.subList(Math.max(0, output.size() - LINES_SHOWN), output.size()).stream()
                  .map(line -> "\n  | " + Text.clip(line, 200))
                  .collect(Collectors.joining()));
    }
  }

  /** At the end of a run, notes who has shown that it can do without such an exit. */
  void noteSurvivors() {
    boolean nodesSurvived = true;
    for (NodeState node : simulator.world.nodes) {
      long life = Math.max(node.longestLife, node.up ? simulator.now() - node.startedAt : 0);
      boolean lasted = !node.exitedWithError && (node.hasEnded() || 2 * life >= simulator.now());
      if (node.can(Ability.RUN_CHEAPLY)) {
        nodesSurvived &= node.exitStatusWasRead || !node.exitedWithError;
      } else if (node.exitStatusWasRead || lasted) {
        simulator.requirements.meet(survivalOf(node));
      }
    }
    if (nodesSurvived) {
      simulator.requirements.meet(NODES_SURVIVE);
    }
  }

  /** Cheap participants share one requirement, since there can be thousands. */
  private static String survivalOf(NodeState node) {
    return node.can(Ability.RUN_CHEAPLY) ? NODES_SURVIVE : "life of " + node.name();
  }
}
