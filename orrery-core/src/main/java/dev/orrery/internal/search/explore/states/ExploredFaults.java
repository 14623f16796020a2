package dev.orrery.internal.search.explore.states;

import dev.orrery.Fault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.util.values.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The record of which allowed faults a search has been able to inject. */
final class ExploredFaults {
  private record Effect(Fault.Kind kind, int node) {}

  private record Delivery(Class<?> type, int node) {}

  private final Declarations world;
  private final boolean timed;

  /** By rule. Workers only ever set an entry, and are joined before it is read. */
  private final boolean[] possible;

  private final Set<Effect> effects = ConcurrentHashMap.newKeySet();
  private final Set<Delivery> deliveries = ConcurrentHashMap.newKeySet();

  ExploredFaults(Declarations world) {
    this.world = world;
    this.timed = world.bounds.tick > 0;
    this.possible = new boolean[world.faults.size()];
  }

  void wasPossible(int rule) {
    if (!possible[rule]) {
      possible[rule] = true;
    }
  }

  /** Notes that a node did what a kind of fault needs in order to matter. */
  void hadEffect(Fault.Kind kind, int node) {
    effects.add(new Effect(kind, node));
  }

  void sent(ChannelInfo channel) {
    if (channel.from() != channel.to()) {
      hadEffect(Fault.Kind.PARTITION, channel.from());
      hadEffect(Fault.Kind.PARTITION, channel.to());
    }
  }

  void delivered(InternedMessage message) {
    deliveries.add(new Delivery(message.payload().getClass(), message.channel.to()));
  }

  /** For each allowed fault, the words for its never striking, and whether it did strike. */
  Map<String, Boolean> expectations() {
    Map<String, Boolean> struck = new LinkedHashMap<>();
    for (int rule = 0; rule < possible.length; rule++) {
      Fault.Terms fault = world.faults.get(rule);
      if (SearchConfig.limitOf(fault) > 0) {
        struck.merge(complaint(fault), strikes(rule, fault), Boolean::logicalAnd);
      }
    }
    return struck;
  }

  private boolean strikes(int rule, Fault.Terms fault) {
    return switch (fault.kind()) {
      case RESTART, CRASH, STOP, POWER_LOSS, DISCONNECT, BUGGIFY, BIT_FLIP -> possible[rule];
      case DISK_FULL, DISK_ERROR, SYNC_FAILURE -> possible[rule] && mattered(fault.kind(), fault);
      // These mostly need no transitions of their own, since the search delays any step for any
      // time.
      case PARTITION, CLOG -> mattered(Fault.Kind.PARTITION, fault) && isTriggered(fault);
      case PAUSE, LATE_TIMERS, CLOCK_STEP, CLOCK_DRIFT ->
          timed ? possible[rule] : isTriggered(fault);
      case LOST_FOR_GOOD -> true;
    };
  }

  private boolean mattered(Fault.Kind kind, Fault.Terms fault) {
    return targets(fault).anyMatch(node -> effects.contains(new Effect(kind, node)));
  }

  private boolean isTriggered(Fault.Terms fault) {
    Class<?> after = fault.after();
    List<Integer> targets = targets(fault).boxed().toList();
    return after == null
        ? !targets.isEmpty()
        : deliveries.stream()
            .anyMatch(each -> after.isAssignableFrom(each.type) && targets.contains(each.node));
  }

  private IntStream targets(Fault.Terms fault) {
    return world.targets(fault).stream().mapToInt(nodeState -> nodeState.index);
  }

  private static String complaint(Fault.Terms fault) {
    Class<?> after = fault.after();
    String needs =
        switch (fault.kind()) {
          case DISCONNECT -> "a FIFO link";
          case PARTITION, CLOG -> "a message between two nodes";
          case BUGGIFY -> "a call of context.buggify";
          case DISK_FULL, BIT_FLIP -> "a node that writes to its disk";
          case DISK_ERROR -> "a node that uses its disk";
          case SYNC_FAILURE -> "a node that syncs its disk";
          default -> "a node that is up";
        };
    return "the fault '"
        + Text.word(fault.kind())
        + "' is allowed and never strikes. It needs "
        + needs
        + (after == null ? "" : ", a delivery of " + after.getSimpleName() + " to a node it is on")
        + (fault.when() == null ? "" : ", a moment at which its condition holds")
        + "; give it that, or leave it out";
  }
}
