package dev.orrery.internal.plan;

import dev.orrery.Fault;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out which links a partition or a clog takes. */
final class Cuts {
  private Cuts() {}

  /**
   * The cut, or null in a world of one node. Every link cut touches a node that the fault is on.
   */
  static Step.@Nullable Cut of(Strike strike, Slot subject, Fault.Terms fault, Declarations world) {
    Rng random = new Rng(strike.seed());
    List<Slot> others =
        random.shuffled(world.slots.stream().filter(slot -> !slot.equals(subject)).toList());
    if (others.isEmpty()) {
      return null;
    }
    List<Slot> allies = others.stream().filter(slot -> Declarations.covers(fault, slot)).toList();
    boolean clog = fault.kind() == Fault.Kind.CLOG;
    List<Slot> self = List.of(subject);
    Strike.Form form =
        allies.size() < 2 && strike.form() == Strike.Form.BRIDGE
            ? Strike.Form.ONE_LINK
            : strike.form();
    return switch (form) {
      case ISOLATE -> cut(self, others, true, clog);
      case OUTBOUND -> cut(self, others, false, clog);
      case INBOUND -> cut(others, self, false, clog);
      case ONE_LINK -> cut(self, others.subList(0, 1), random.nextBoolean(), clog);
      case SPLIT -> {
        List<Slot> side = new ArrayList<>(self);
        side.addAll(
            allies.subList(0, allies.size() < 2 ? 0 : 1 + random.nextInt(allies.size() / 2)));
        yield cut(side, without(others, side), random.nextInt(4) > 0, clog);
      }
      case BRIDGE -> {
        List<Slot> side = allies.subList(0, allies.size() / 2);
        yield cut(side, without(others, side), true, clog);
      }
    };
  }

  private static List<Slot> without(List<Slot> all, List<Slot> some) {
    Set<Slot> excluded = Set.copyOf(some);
    return all.stream().filter(slot -> !excluded.contains(slot)).toList();
  }

  private static Step.Cut cut(List<Slot> from, List<Slot> to, boolean bothWays, boolean clog) {
    return new Step.Cut(names(from), names(to), bothWays, clog);
  }

  static List<String> names(Collection<Slot> slots) {
    return slots.stream()
        .sorted(Comparator.comparingInt(slot -> slot.index))
        .map(Slot::name)
        .toList();
  }
}
