package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.api.FaultId;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.fault.FaultKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The record of which allowed faults a search has been able to inject. */
final class ExploredFaults {
  private record Effect(FaultId kind, int node) {}

  private record Delivery(Class<?> type, int node) {}

  private final Declarations world;
  private final boolean timed;

  /** By rule. Workers only ever set an entry, and are joined before it is read. */
  private final boolean[] possible;

  private final Set<Effect> effects = ConcurrentHashMap.newKeySet();
  private final Set<Delivery> deliveries = ConcurrentHashMap.newKeySet();

  ExploredFaults(Declarations world) {
    this.world = world;
    this.timed = world.bounds.tick() > 0;
    this.possible = new boolean[world.faults.size()];
  }

  void wasPossible(int rule) {
    if (!possible[rule]) {
      possible[rule] = true;
    }
  }

  /** Notes that a node did what a kind of fault needs in order to matter. */
  void hadEffect(StandardFault kind, int node) {
    effects.add(new Effect(kind, node));
  }

  void sent(ChannelInfo channel) {
    if (channel.from() != channel.to()) {
      hadEffect(StandardFault.PARTITION, channel.from());
      hadEffect(StandardFault.PARTITION, channel.to());
    }
  }

  void delivered(InternedMessage message) {
    deliveries.add(new Delivery(message.payload().getClass(), message.channel.to()));
  }

  /** For each allowed fault, the words for its never striking, and whether it did strike. */
  Map<String, Boolean> expectations() {
    Map<String, Boolean> struck = new LinkedHashMap<>();
    for (int rule = 0; rule < possible.length; rule++) {
      FaultRule fault = world.faults.get(rule);
      if (SearchConfig.limitOf(fault) > 0) {
        struck.merge(complaint(fault), strikes(rule, fault), Boolean::logicalAnd);
      }
    }
    return struck;
  }

  private boolean strikes(int rule, FaultRule fault) {
    return FaultKind.of(fault)
        .wasSearched(
            new FaultKind.SearchRecord() {
              @Override
              public boolean hasClock() {
                return timed;
              }

              @Override
              public boolean hadMove() {
                return possible[rule];
              }

              @Override
              public boolean hadEffect(FaultId kind) {
                return targets(fault).anyMatch(node -> effects.contains(new Effect(kind, node)));
              }

              @Override
              public boolean wasTriggered() {
                return isTriggered(fault);
              }
            });
  }

  private boolean isTriggered(FaultRule fault) {
    Class<?> after = fault.after();
    List<Integer> targets = targets(fault).boxed().toList();
    return after == null
        ? !targets.isEmpty()
        : deliveries.stream()
            .anyMatch(each -> after.isAssignableFrom(each.type) && targets.contains(each.node));
  }

  private IntStream targets(FaultRule fault) {
    return world.targets(fault).stream().mapToInt(nodeState -> nodeState.index);
  }

  private static String complaint(FaultRule fault) {
    Class<?> after = fault.after();

    return "the fault '"
        + fault.kind().label()
        + "' is allowed and never strikes. It needs "
        + FaultKind.of(fault).needs()
        + (after == null ? "" : ", a delivery of " + after.getSimpleName() + " to a node it is on")
        + (fault.when() == null ? "" : ", a moment at which its condition holds")
        + "; give it that, or leave it out";
  }
}
