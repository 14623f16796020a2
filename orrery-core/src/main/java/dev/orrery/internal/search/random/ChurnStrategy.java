package dev.orrery.internal.search.random;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The strategy in which nodes come and go, as in rolling restarts and long repairs. The system gets
 * time to recover and work between changes, and mostly keeps its majority, so those that are away
 * fall behind, each by its own amount.
 */
final class ChurnStrategy implements FaultStrategy {
  private static final int FEWEST_ROUNDS = 6;
  private static final int MOST_ROUNDS = 14;

  /** One round in so many takes every node away, and then brings a majority back. */
  private static final int OUTAGE_ONE_IN = 8;

  private final Declarations world;
  private final Rng random;
  private final int rule;
  private final List<Integer> nodes;

  /** Since when each node has been away. */
  private final SortedMap<Integer, Long> away = new TreeMap<>();

  private final List<PlannedFault> plannedFaults = new ArrayList<>();

  ChurnStrategy(Declarations world, Rng random) {
    this.world = world;
    this.random = random;
    this.rule =
        random.pick(
            IntStream.range(0, world.faults.size()).filter(r -> canUse(world, r)).boxed().toList());
    this.nodes =
        world.targets(world.faults.get(rule)).stream().map(nodeState -> nodeState.index).toList();
  }

  /** Whether a fault can keep any of several nodes away, for as long as the search likes. */
  static boolean canUse(Declarations world, int rule) {
    FaultRule fault = world.faults.get(rule);
    return FaultKind.of(fault).traits().keepsNodeAway()
        && fault.after() == null
        && fault.atMost().isEmpty()
        && fault.longest() == null
        && world.targets(fault).size() > 1;
  }

  @Override
  public boolean takesOver(int other) {
    return canUse(world, other);
  }

  @Override
  public List<PlannedFault> plannedFaults(long from) {
    long gap = Math.max(2, world.faultPhase() / random.logUniform(FEWEST_ROUNDS, MOST_ROUNDS));
    int minority = Math.max(1, (nodes.size() - 1) / 2);
    for (long at = from + gap / 2 + random.nextLong(gap);
        at < world.faultPhase();
        at += gap / 2 + random.nextLong(gap)) {
      if (random.nextInt(OUTAGE_ONE_IN) == 0) {
        outage(at, gap / 4, minority);
      } else if (away.size() < minority) {
        leave(at);
      } else {
        comeBack(at);
      }
    }
    while (!away.isEmpty()) {
      comeBack(world.faultPhase() + 1);
    }
    return plannedFaults;
  }

  private void outage(long at, long lasts, int minority) {
    while (away.size() < nodes.size()) {
      leave(at);
    }
    while (away.size() > minority) {
      comeBack(at + lasts + random.nextLong(lasts + 1));
    }
  }

  private void leave(long at) {
    away.put(random.pick(nodes.stream().filter(node -> !away.containsKey(node)).toList()), at);
  }

  private void comeBack(long at) {
    int node = random.pick(List.copyOf(away.keySet()));
    long left = requireNonNull(away.remove(node));
    long lasts = Math.max(at - left, world.faults.get(rule).shortest().toNanos());
    plannedFaults.add(
        new PlannedFault(
            rule,
            left,
            lasts,
            PlannedFault.Trigger.TIME,
            0,
            node,
            PlannedFault.Form.ISOLATE,
            Step.Crash.NOW,
            random.nextBits()));
  }
}
