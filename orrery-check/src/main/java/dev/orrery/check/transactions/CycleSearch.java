package dev.orrery.check.transactions;

import dev.orrery.check.transactions.ShortestCycle.Found;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the gravest cycles: those that the weakest rules forbid, so that what they rule out is all
 * that any cycle does. Each graph takes a pass over the history, so few are built.
 */
final class CycleSearch {
  private final Versions versions;
  private final Dependencies dependencies;
  private final List<Found> found = new ArrayList<>();
  private final List<Rules> kept = new ArrayList<>();

  private CycleSearch(Versions versions, Dependencies dependencies) {
    this.versions = versions;
    this.dependencies = dependencies;
  }

  /** A shortest cycle for each of the weakest rules that are broken, among those of a level. */
  static List<Found> gravest(
      Versions versions, Dependencies dependencies, SerializationGraph level) {
    CycleSearch search = new CycleSearch(versions, dependencies);
    search.note(ShortestCycle.in(level), level.rules);
    Rules.STRONGEST_FIRST.stream().filter(level.rules::include).forEach(search::visit);
    List<Found> all = search.found;
    return all.stream()
        .filter(
            one -> all.stream().map(CycleSearch::rules).filter(rules(one)::include).count() == 1)
        .sorted(Comparator.comparing(one -> rules(one).order()))
        .toList();
  }

  private void visit(Rules rules) {
    boolean settled =
        kept.stream().anyMatch(stronger -> stronger.include(rules))
            || found.stream().anyMatch(one -> rules.include(rules(one)));
    if (!settled) {
      note(ShortestCycle.in(new SerializationGraph(versions, dependencies, rules)), rules);
    }
  }

  private void note(@Nullable Found cycle, Rules rules) {
    if (cycle == null) {
      kept.add(rules);
    } else {
      found.add(cycle);
    }
  }

  private static Rules rules(Found found) {
    return found.cycle().forbiddenBy();
  }
}
