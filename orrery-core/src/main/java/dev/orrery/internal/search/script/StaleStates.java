package dev.orrery.internal.search.script;

import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.RunObserver;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.code.CallResults;
import dev.orrery.internal.util.code.SourceLine;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Finds a script that keeps a node's {@code state()} in a variable, reads it after the node has
 * restarted, and never asks for the new one. It has then tested the process that died.
 */
final class StaleStates implements RunObserver {
  private record Look(Object state, SourceLine at) {}

  private final Simulator simulator;

  /** The script's last look at each node that has not restarted since. */
  private final Map<NodeState, Look> looks = new LinkedHashMap<>();

  /** The looks whose objects are read after a restart, and that no later look has made up for. */
  private final Map<NodeState, SourceLine> stale = new LinkedHashMap<>();

  StaleStates(Simulator simulator) {
    this.simulator = simulator;
  }

  @Override
  public void lookedAt(NodeState node) {
    stale.remove(node);
    SourceLine.ofCaller().ifPresent(at -> looks.put(node, new Look(node.node(), at)));
  }

  @Override
  public void stepEnded() {
    if (!looks.isEmpty()) {
      looks.entrySet().removeIf(look -> checkRestart(look.getKey(), look.getValue()));
    }
  }

  /** Whether the node has restarted since a look. If so, notes whether the old object is read. */
  @SuppressWarnings("ReferenceEquality") // each process has its own object
  private boolean checkRestart(NodeState node, Look look) {
    if (!node.isUp() || node.node() == look.state) {
      return false;
    }
    look.at
        .reachedNow()
        .filter(now -> CallResults.isReadBelow(look.at, "state", now.line()))
        .ifPresent(now -> stale.put(node, look.at));
    return true;
  }

  void scriptEnded() {
    simulator.stopObserving(this);
    stale.forEach(
        (node, at) ->
            simulator.requirements.miss(
                "state of " + node.name(),
                "the script takes the state() of "
                    + node.name()
                    + " at "
                    + at
                    + ", and reads that object after "
                    + node.name()
                    + " has started anew. Each start makes a new object, so call state() again"));
  }
}
