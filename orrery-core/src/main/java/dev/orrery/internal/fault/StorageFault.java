package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A fault of a node's disk. A full disk lasts, and the others strike once.
 *
 * @param use what a node must do with its disk for the fault to matter
 */
record StorageFault(StandardFault id, Step.DiskFault.Trouble trouble, String use)
    implements FaultKind {

  @Override
  public String label() {
    return id.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.OCCASIONAL;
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
    String node = injection.node().name();
    Step begin = new Step.DiskFault(node, trouble);
    return lasts()
        ? injection.lasting(begin, new Step.DiskFault(node, Step.DiskFault.Trouble.NOT_FULL))
        : injection.once(begin);
  }

  @Override
  public boolean beginsWith(Step step) {
    return step instanceof Step.DiskFault fault && fault.trouble() == trouble;
  }

  @Override
  public @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return lasts() ? () -> node.storage.canSuffer(Step.DiskFault.Trouble.NOT_FULL) : null;
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return damagesFiles() && targets.stream().allMatch(node -> node.storage.changes() == 0)
        ? "no file is written"
        : null;
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    return List.of(new Step.DiskFault(node.name(), trouble));
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return search.hadMove() && (damagesFiles() || search.hadEffect(id));
  }

  @Override
  public String needs() {
    return "a node that " + use + " its disk";
  }

  private boolean lasts() {
    return trouble == Step.DiskFault.Trouble.FULL;
  }

  private boolean damagesFiles() {
    return trouble == Step.DiskFault.Trouble.BIT_FLIP;
  }
}
