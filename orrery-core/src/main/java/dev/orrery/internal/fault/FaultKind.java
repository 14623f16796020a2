package dev.orrery.internal.fault;

import dev.orrery.internal.api.FaultId;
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
 * A kind of fault: how a random plan draws it, which steps it takes, how a shrunk run is audited
 * for it, and which moves it gives an exhaustive search. No method has a default, so a new kind
 * that forgets one does not compile.
 */
public interface FaultKind extends FaultId {
  /** The kind that a rule allows. */
  static FaultKind of(FaultRule rule) {
    return rule.kind() instanceof StandardFault standard
        ? StandardKinds.of(standard)
        : (FaultKind) rule.kind();
  }

  /** Whether the step is one with which some kind that users can allow begins. */
  static boolean isBegunBy(Step step) {
    return StandardKinds.beginningWith(step) != null;
  }

  /** How the strategies of a random search may use it. */
  FaultTraits traits();

  /** Draws {@link PlannedFault#amount}, whose meaning is the kind's own. */
  long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random);

  /** Plainer versions of a planned fault for the shrinker to try, the plainest first. */
  List<PlannedFault> simpler(PlannedFault planned);

  /** Takes its steps, and says whether it struck. */
  boolean inject(FaultInjector.Injection injection);

  /** Whether a rule of this kind permits the step as the beginning of a fault. */
  boolean beginsWith(Step step);

  /**
   * A test of whether the fault that such a step begins is still on, or null if it does not last.
   */
  @Nullable BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator);

  /** Why it could not have struck the targets in a run that has ended, or null if it could. */
  @Nullable String obstacle(Simulator simulator, List<NodeState> targets);

  /**
   * Its steps on one node in an exhaustive search.
   *
   * @param tick the search's unit of time in nanoseconds, or 0 if it has no clock
   */
  List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick);

  /** Whether an exhaustive search that has ended took it into account. */
  boolean wasSearched(SearchRecord search);

  /** What an exhaustive search needs for it to strike, such as "a node that is up". */
  String needs();

  /** What an exhaustive search has seen of one rule. */
  interface SearchRecord {
    boolean hasClock();

    /** Whether some state had one of the rule's moves. */
    boolean hadMove();

    /** Whether a node that the rule is on did something that this kind of fault would affect. */
    boolean hadEffect(FaultId kind);

    /** Whether the rule is on some node, to which any message that it waits for was delivered. */
    boolean wasTriggered();
  }
}
