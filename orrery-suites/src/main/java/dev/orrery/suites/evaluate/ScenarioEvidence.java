package dev.orrery.suites.evaluate;

import dev.orrery.Seeds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The evidence of one scenario under one seed. Runs that looked alike share an entry. */
final class ScenarioEvidence {
  private static final int MOST_CASES = 100_000;

  /**
   * One line of an evidence file.
   *
   * @param first the first of the cases, in words
   * @param cases where each run was crashed, as orrery-suites/evaluate.md describes
   */
  record Entry(String first, List<Observation> observations, List<String> cases) {}

  final StepGraph graph;
  final long seed;

  private final Map<List<Observation>, Entry> entries = new LinkedHashMap<>();

  private long points;

  ScenarioEvidence(StepGraph graph, long seed) {
    this.graph = graph;
    this.seed = seed;
  }

  /** An empty one for each scenario under each seed, in the order in which they are run. */
  static List<ScenarioEvidence> plan(List<WorkflowScenario> corpus, List<Long> seeds) {
    List<StepGraph> graphs = corpus.stream().map(StepGraph::new).toList();
    return seeds.stream()
        .flatMap(seed -> graphs.stream().map(graph -> new ScenarioEvidence(graph, seed)))
        .toList();
  }

  /** Lets go of the entries, once they have been judged and saved. */
  void clear() {
    entries.clear();
  }

  /** What files about this scenario and seed are called. */
  String stem() {
    return Keys.of(graph.scenario.name()) + "." + Seeds.format(seed);
  }

  /** How many crash points the runs cover. */
  long points() {
    return points;
  }

  void add(CrashCase crashCase, Supplier<String> words, List<Observation> observations) {
    points += crashCase.points();
    entries
        .computeIfAbsent(observations, seen -> new Entry(words.get(), seen, new ArrayList<>()))
        .cases()
        .add(crashCase.label());
  }

  /** An entry with very many cases is given in parts, so that no line is too long to be read. */
  List<Entry> entries() {
    List<Entry> parts = new ArrayList<>();
    for (Entry whole : entries.values()) {
      for (int from = 0; from < whole.cases.size(); from += MOST_CASES) {
        List<String> some =
            whole.cases.subList(from, Math.min(whole.cases.size(), from + MOST_CASES));
        parts.add(new Entry(whole.first, whole.observations, some));
      }
    }
    return parts;
  }

  /** Whether any run asked the outside world for a step. */
  boolean hasRequest() {
    return entries.keySet().stream()
        .flatMap(List::stream)
        .anyMatch(Observation.Received.class::isInstance);
  }

  /** Whether the workflow got stuck, which would make every further run as slow. */
  boolean isStuck() {
    return entries.keySet().stream().flatMap(List::stream).anyMatch(Observation::isStuck);
  }
}
