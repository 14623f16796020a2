package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The breaking of one connection, which stays closed for a while. */
record DisconnectFault() implements FaultKind {

  @Override
  public String label() {
    return StandardFault.DISCONNECT.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.of(FaultTraits.Role.LINKS);
  }

  @Override
  public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
    return 0;
  }

  @Override
  public List<PlannedFault> simpler(PlannedFault planned) {
    return List.of();
  }

  @Override
  public boolean inject(FaultInjector.Injection injection) {
    NodeState node = injection.node();
    List<NodeState> peers = peers(injection);
    if (peers.isEmpty()) {
      return false;
    }
    String peer = new Rng(injection.planned().seed()).pick(peers).name();
    return injection.lasting(
        new Step.Disconnect(node.name(), peer), new Step.Reconnect(node.name(), peer));
  }

  /** Most pairs of hosts have no connection, so those that have one come first. */
  private static List<NodeState> peers(FaultInjector.Injection injection) {
    List<NodeState> peers =
        injection.simulator().transitions.lifecycle.connections(injection.node()).stream()
            .filter(peer -> !injection.rule().spares(peer))
            .toList();
    Machine machine = injection.node().participant().machine();
    List<NodeState> connected =
        peers.stream().filter(peer -> machine != null && machine.isConnectedTo(peer.id())).toList();
    return connected.isEmpty() ? peers : connected;
  }

  @Override
  public boolean beginsWith(Step step) {
    return step instanceof Step.Disconnect;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    NodeState peer = simulator.world.node(((Step.Disconnect) begin).peer());
    return () -> simulator.network.isClosed(node, peer);
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return targets.stream()
            .allMatch(node -> simulator.transitions.lifecycle.connections(node).isEmpty())
        ? "only a Link.fifo(), or two hosts, have a connection"
        : null;
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    // It changes two nodes at once, so the search makes its moves from the pair.
    return List.of();
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return search.hadMove();
  }

  @Override
  public String needs() {
    return "a FIFO link";
  }
}
