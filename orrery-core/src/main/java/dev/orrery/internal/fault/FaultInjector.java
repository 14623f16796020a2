package dev.orrery.internal.fault;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EventLoop;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The injector of planned faults: it checks a fault against its rule, has its {@link FaultKind}
 * take the steps, and sees that it ends.
 */
public final class FaultInjector {
  private record PendingCrash(PlannedFault planned, boolean restarts) {}

  private final Simulator simulator;
  private final Declarations world;
  private final EventLoop loop;
  private final int[] struckByRule;
  private final List<PlannedFault> struck = new ArrayList<>();

  /** Crashes that have been ordered and have not yet brought their node down. */
  private final Map<NodeState, PendingCrash> crashing = new HashMap<>();

  private final Set<NodeState> lost = new HashSet<>();

  /** The latest fault of each kind on each node, so that an old one's end cannot end a new one. */
  private final Map<Step, PlannedFault> latest = new HashMap<>();

  /** No fault may be healed before this, or it would be shorter than its rule says. */
  private long lastsUntil;

  public FaultInjector(Simulator simulator, EventLoop loop) {
    this.simulator = simulator;
    this.world = simulator.world;
    this.loop = loop;
    this.struckByRule = new int[world.faults.size()];
  }

  public List<PlannedFault> struck() {
    return struck;
  }

  public long lastsUntil() {
    return lastsUntil;
  }

  public List<String> lost() {
    return PartitionShapes.names(lost);
  }

  /** Strikes with the one step that a sweep has chosen, whatever faults the system allows. */
  static void place(Simulator simulator, Step step) {
    if (simulator.transitions.attempt(step)) {
      count(simulator, step);
    }
  }

  /** Counts the fault that a step begins. */
  static void count(Simulator simulator, Step step) {
    FaultKind kind = StandardKinds.beginningWith(step);
    if (kind != null) {
      simulator.countFault(kind.label());
    }
  }

  /** Strikes a node with a planned fault, if its rule allows that now. */
  public void strike(PlannedFault planned, NodeState subject) {
    FaultRule fault = world.faults.get(planned.rule());
    boolean allowed =
        !simulator.hasFailed()
            && struckByRule[planned.rule()] < fault.atMost().orElse(Integer.MAX_VALUE)
            && fault.permits(subject);
    if (allowed && FaultKind.of(fault).inject(new Injection(planned, subject))) {
      struckByRule[planned.rule()]++;
      struck.add(planned);
      simulator.countFault(fault.kind().label());
    }
  }

  private void endLater(PlannedFault planned, Step end) {
    lastsUntil =
        Math.max(
            lastsUntil, simulator.now() + world.faults.get(planned.rule()).shortest().toNanos());
    // Cuts overlap freely, and the first to end frees their common links.
    boolean exclusive = !(end instanceof Step.Heal);
    latest.put(end, planned);
    loop.at(
        simulator.now() + planned.lasts(),
        () -> {
          if (latest.remove(end, planned) || !exclusive) {
            simulator.transitions.attempt(end);
          }
        });
  }

  /** A crash lasts from when it really strikes, which for an armed one is later. */
  public void wentDown(NodeState node) {
    PendingCrash crash = crashing.remove(node);
    if (crash == null || node.exitStatus().isPresent()) {
      return;
    }
    if (crash.restarts()) {
      endLater(crash.planned(), new Step.Start(node.name()));
    } else {
      lost.add(node);
    }
  }

  /** One fault about to strike one node. Each way of striking says whether it could. */
  public final class Injection {
    private final PlannedFault planned;
    private final NodeState node;

    private Injection(PlannedFault planned, NodeState node) {
      this.planned = planned;
      this.node = node;
    }

    public PlannedFault planned() {
      return planned;
    }

    public FaultRule rule() {
      return world.faults.get(planned.rule());
    }

    public NodeState node() {
      return node;
    }

    public Simulator simulator() {
      return simulator;
    }

    /** Takes a step that needs no undoing. */
    public boolean once(Step step) {
      return simulator.transitions.attempt(step);
    }

    /** Takes a step now, and another when the fault has lasted as long as planned. */
    public boolean lasting(Step begin, Step end) {
      boolean began = once(begin);
      if (began) {
        endLater(planned, end);
      }
      return began;
    }

    /** Takes a step that brings the node down, now or at a later crash point. */
    public boolean bringDown(Step step, boolean restarts) {
      crashing.put(node, new PendingCrash(planned, restarts));
      return once(step);
    }

    /**
     * Leaves the node out of the healed phase. Those that have crashed for good count as lost too.
     */
    public boolean loseIfMinority() {
      List<NodeState> group = world.targets(rule());
      return group.stream().filter(lost::contains).count() < (group.size() - 1) / 2
          && lost.add(node);
    }
  }
}
