package dev.orrery.check.transactions;

import dev.orrery.check.transactions.Dependency.Kind;
import dev.orrery.check.transactions.Rules.Cycles;
import dev.orrery.check.transactions.Rules.Order;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Dependencies that lead from a transaction back to itself, and meet no transaction twice.
 *
 * @param forbiddenBy the weakest rules that forbid it
 */
record Cycle(List<Dependency> steps, Rules forbiddenBy) {
  /** The cycle in a closed walk, beginning at its earliest transaction. */
  static Cycle of(List<Dependency> walk) {
    List<Dependency> steps = new ArrayList<>(walk);
    for (int again = firstRepeat(steps); again >= 0; again = firstRepeat(steps)) {
      int first = 0;
      while (steps.get(first).from() != steps.get(again).from()) {
        first++;
      }
      // If the walk has no two rw edges in a row, then one of its two loops has none either.
      List<Dependency> loop = steps.subList(first, again);
      if (hasAdjacentRw(loop)) {
        loop.clear();
      } else {
        steps = new ArrayList<>(loop);
      }
    }
    int earliest = 0;
    for (int i = 1; i < steps.size(); i++) {
      earliest = steps.get(i).from() < steps.get(earliest).from() ? i : earliest;
    }
    Collections.rotate(steps, -earliest);
    return new Cycle(steps, weakestToForbid(steps));
  }

  private static int firstRepeat(List<Dependency> steps) {
    int least = steps.stream().mapToInt(Dependency::from).min().orElse(0);
    BitSet met = new BitSet();
    for (int i = 0; i < steps.size(); i++) {
      if (met.get(steps.get(i).from() - least)) {
        return i;
      }
      met.set(steps.get(i).from() - least);
    }
    return -1;
  }

  private static boolean hasAdjacentRw(List<Dependency> steps) {
    Kind before = steps.get(steps.size() - 1).kind();
    for (Dependency step : steps) {
      if (before == Kind.RW && step.kind() == Kind.RW) {
        return true;
      }
      before = step.kind();
    }
    return false;
  }

  private static Rules weakestToForbid(List<Dependency> steps) {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    steps.forEach(step -> kinds.add(step.kind()));
    Order order =
        kinds.contains(Kind.REALTIME)
            ? Order.REALTIME
            : kinds.contains(Kind.PROCESS) ? Order.PROCESS : Order.NONE;
    if (kinds.contains(Kind.RW)) {
      return new Rules(hasAdjacentRw(steps) ? Cycles.ALL : Cycles.WITHOUT_ADJACENT_RW, order);
    }
    return new Rules(
        kinds.contains(Kind.WR) ? Cycles.OF_WRITES_AND_READS : Cycles.OF_WRITES, order);
  }

  /** Its name, such as {@code G-single-realtime}. */
  String type() {
    String name =
        switch (forbiddenBy.cycles()) {
          case OF_WRITES -> "G0";
          case OF_WRITES_AND_READS -> "G1c";
          case WITHOUT_ADJACENT_RW ->
              steps.stream().filter(step -> step.kind() == Kind.RW).count() == 1
                  ? "G-single"
                  : "G-nonadjacent";
          case ALL -> "G2-item";
        };
    return switch (forbiddenBy.order()) {
      case NONE -> name;
      case PROCESS -> name + "-process";
      case REALTIME -> name + "-realtime";
    };
  }
}
