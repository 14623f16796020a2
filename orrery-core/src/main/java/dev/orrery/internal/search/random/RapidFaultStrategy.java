package dev.orrery.internal.search.random;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NetworkFaultWindow;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The strategy of many short faults, round after round, each on the node that matters just then. A
 * few scattered faults leave a system in its steady state for most of a run, while the deep bugs
 * need one recovery to be interrupted by the next.
 */
final class RapidFaultStrategy implements FaultStrategy {
  private static final int FEWEST_ROUNDS = 24;
  private static final int MOST_ROUNDS = 72;
  private static final int MOST_PATIENCE = 2;

  private static final List<PlannedFault.Trigger> TRIGGERS =
      List.of(
          PlannedFault.Trigger.NEWS,
          PlannedFault.Trigger.BROADCAST,
          PlannedFault.Trigger.BROADCAST);
  private static final List<PlannedFault.Form> FORMS =
      List.of(
          PlannedFault.Form.ISOLATE,
          PlannedFault.Form.OUTBOUND,
          PlannedFault.Form.OUTBOUND,
          PlannedFault.Form.INBOUND,
          PlannedFault.Form.ONE_LINK,
          PlannedFault.Form.SPLIT);

  private final Declarations world;
  private final Rng random;
  private final List<Integer> rules = new ArrayList<>();

  /** The time from one round to the next. */
  private final long gap;

  private final long longest;
  private final PlannedFault.Trigger usualTrigger;

  /** The chance that a fault of a node and one of its links strike together. */
  private final double company;

  RapidFaultStrategy(Declarations world, Rng random) {
    this.world = world;
    this.random = random;
    this.gap = Math.max(1, world.faultPhase() / random.logUniform(FEWEST_ROUNDS, MOST_ROUNDS));
    this.longest = gap * random.logUniform(3, 8);
    this.usualTrigger = random.pick(TRIGGERS);
    this.company = 0.4 + 0.6 * random.nextFraction();
    List<Integer> ofNodes = suited(false);
    List<Integer> ofLinks = suited(true);
    // A few kinds that strike often find more than all of them together.
    int omitted = ofNodes.isEmpty() || ofLinks.isEmpty() ? -1 : random.nextInt(12);
    choose(omitted == 0 ? List.of() : ofNodes);
    choose(omitted == 1 ? List.of() : ofLinks);
  }

  /** The usable rules of links or of nodes, each as many times as its weight. */
  private List<Integer> suited(boolean onLinks) {
    return IntStream.range(0, world.faults.size())
        .filter(rule -> canUse(world, rule) && isOnLinks(rule) == onLinks)
        .boxed()
        .flatMap(rule -> Collections.nCopies(traits(rule).weight(), rule).stream())
        .toList();
  }

  private void choose(List<Integer> among) {
    for (int count = random.nextInt(4) == 0 ? 2 : 1; count > 0 && !among.isEmpty(); count--) {
      rules.add(random.pick(among));
    }
  }

  /** Whether a fault can strike again and again, at moments of the search's choosing. */
  static boolean canUse(Declarations world, int rule) {
    FaultRule fault = world.faults.get(rule);
    return FaultKind.of(fault).traits().isRepeatable()
        && fault.after() == null
        && fault.atMost().isEmpty()
        && !world.targets(fault).isEmpty();
  }

  @Override
  public boolean takesOver(int rule) {
    return canUse(world, rule);
  }

  @Override
  public boolean allowsLossAndDelay() {
    return false;
  }

  /** The faults from a time to the end of the fault phase. Those of one round strike together. */
  @Override
  public List<PlannedFault> plannedFaults(long from) {
    List<PlannedFault> plannedFaults = new ArrayList<>();
    for (long start = from; start < world.faultPhase(); start += gap) {
      long at = start + random.nextLong(gap / 2 + 1);
      List<Integer> round = round();
      PlannedFault.Trigger trigger = trigger(round);
      // A recovery is a string of new steps, and without patience only its first would be hit.
      int patience = trigger == PlannedFault.Trigger.TIME ? 0 : random.nextInt(MOST_PATIENCE + 1);
      for (int rule : round) {
        long lasts = duration(world.faults.get(rule));
        PlannedFault.Form form = random.pick(FORMS);
        plannedFaults.add(
            new PlannedFault(
                rule,
                at,
                lasts,
                trigger,
                patience,
                PlannedFault.BUSIEST,
                form,
                Step.Crash.NOW,
                random.nextBits()));
      }
    }
    return plannedFaults;
  }

  /**
   * Holds back some messages for a round or two, so that they arrive in the next recovery. The rest
   * stay quick, and none is lost, or the system would never get anywhere.
   */
  @Override
  public List<NetworkFaultWindow> delays(long from) {
    if (random.nextInt(8) == 0) {
      return List.of();
    }
    double share = 0.15 + 0.45 * random.nextFraction();
    long reach = gap + random.nextLong(gap + 1);
    return List.of(
        new NetworkFaultWindow(
            NetworkFaultWindow.Kind.DELAY,
            from,
            world.faultPhase(),
            share,
            reach,
            NetworkFaultWindow.Scope.ALL,
            random.nextBits()));
  }

  /**
   * At most one fault of the node itself, since a crash would hide a pause, and one of its links.
   */
  private List<Integer> round() {
    int first = random.pick(rules);
    List<Integer> others =
        rules.stream().filter(rule -> isOnLinks(rule) != isOnLinks(first)).toList();
    return others.isEmpty() || !random.chance(company)
        ? List.of(first)
        : List.of(first, random.pick(others));
  }

  private PlannedFault.Trigger trigger(List<Integer> round) {
    if (random.nextInt(6) == 0) {
      return PlannedFault.Trigger.TIME;
    }
    boolean followsWrites = round.stream().anyMatch(rule -> traits(rule).followsWrites());
    return followsWrites && random.nextInt(5) < 3
        ? PlannedFault.Trigger.NEWS_ON_DISK
        : usualTrigger;
  }

  private boolean isOnLinks(int rule) {
    return traits(rule).role() == FaultTraits.Role.LINKS;
  }

  private FaultTraits traits(int rule) {
    return FaultKind.of(world.faults.get(rule)).traits();
  }

  private long duration(FaultRule fault) {
    // A node that is back at once meets the messages from before its crash.
    boolean brief =
        FaultKind.of(fault).traits().role() == FaultTraits.Role.CRASH && random.nextInt(4) > 0;
    long lasts = brief ? random.logUniform(gap / 100, gap) : random.logUniform(gap / 2, longest);
    Duration limit = fault.longest();
    return Math.min(
        fault.shortest().toNanos() + lasts, limit == null ? Long.MAX_VALUE : limit.toNanos());
  }
}
