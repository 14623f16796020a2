package dev.orrery.internal.result;

import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How near each step lies to the two ends of a failure's story, from 0 to 1: back along the causes
 * from the steps that the verdict rests on, and forward from the faults.
 */
final class Relevance {
  // What is left of a step's weight in the one that sent its message, and in its node's last.
  private static final double ALONG_A_MESSAGE = 0.92;
  private static final double ALONG_A_NODE = 0.85;

  /** Routine steps, such as heartbeats, hardly part a cause from its effect. */
  private static final double THROUGH_ROUTINE = 0.995;

  private static final double LEAD = 0.8;
  private static final int LONGEST_CHAIN = 20;

  /** A timer that fires this soon after its node's last step only goes on with that work. */
  private static final long SAME_WORK = 20_000_000;

  /** It is 0 for a step that is no cause of any of the grounds. */
  final double[] toGrounds;

  final double[] toFaults;

  /** The unbroken chains of messages that led to the grounds, and those of their operations. */
  final BitSet direct = new BitSet();

  private final CausalGraph graph;
  private final BitSet routine;

  /**
   * Measures every step.
   *
   * @param leads steps that handle the data which the failure is about, and so are nearly grounds
   * @param operations steps that carry out the operations at which a check points
   */
  Relevance(
      CausalGraph graph, Set<Integer> grounds, IntStream leads, BitSet operations, BitSet routine) {
    this.graph = graph;
    this.routine = routine;
    this.toGrounds = new double[graph.size()];
    this.toFaults = new double[graph.size()];
    leads.forEach(at -> toGrounds[at] = LEAD);
    for (int ground : grounds) {
      toGrounds[ground] = 1;
      for (int at = ground, hops = 0; at >= 0 && hops < LONGEST_CHAIN; hops++) {
        direct.set(at);
        at = trigger(at);
      }
    }
    direct.or(operations);
    operations.stream().forEach(at -> raise(at, ALONG_A_MESSAGE));
    spreadBack();
    spreadForward();
  }

  private int trigger(int at) {
    Entry entry = graph.entries.get(at);
    if (!(entry.step() instanceof Step.Fire)) {
      return graph.sending(at).step();
    }
    return graph
        .before(at)
        .filter(earlier -> entry.nanos() - graph.entries.get(earlier).nanos() <= SAME_WORK)
        .findFirst()
        .orElse(CausalGraph.NONE);
  }

  private void spreadBack() {
    for (int at = graph.size() - 1; at >= 0; at--) {
      double weight = toGrounds[at];
      boolean passesOn = routine.get(at) && !direct.get(at);
      int sender = graph.sending(at).step();
      if (sender >= 0) {
        raise(sender, weight * (passesOn ? ALONG_A_NODE * ALONG_A_NODE : ALONG_A_MESSAGE));
      }
      double kept = weight * (passesOn ? THROUGH_ROUTINE : ALONG_A_NODE);
      graph.before(at).forEach(earlier -> raise(earlier, kept));
    }
  }

  private void raise(int at, double weight) {
    toGrounds[at] = Math.max(toGrounds[at], weight > 0 ? Math.max(weight, Double.MIN_NORMAL) : 0);
  }

  private void spreadForward() {
    for (int at = 0; at < graph.size(); at++) {
      int sender = graph.sending(at).step();
      double inherited =
          Math.max(
              sender < 0 ? 0 : toFaults[sender],
              graph.before(at).mapToDouble(earlier -> toFaults[earlier]).max().orElse(0));
      toFaults[at] =
          isTurn(at) ? 1 : inherited * (routine.get(at) ? THROUGH_ROUTINE : ALONG_A_MESSAGE);
    }
  }

  /** Whether a fault begins or ends in a step. */
  boolean isTurn(int at) {
    Entry entry = graph.entries.get(at);
    Step step = entry.step();
    boolean isWork =
        step instanceof Step.OnMessage
            || step instanceof Step.Fire
            || step instanceof Step.Act
            || step instanceof Step.Scripted
            || step instanceof Step.Wait
            || step instanceof Step.Advance
            || step instanceof Step.Boot
            || (step instanceof Step.Start && graph.isFirstStart(at))
            || step instanceof Step.Watch
            || step instanceof Step.Judge
            || step instanceof Step.Settle;
    return Faults.isStrike(entry) || !(isWork || Faults.isArmedCrash(step));
  }
}
