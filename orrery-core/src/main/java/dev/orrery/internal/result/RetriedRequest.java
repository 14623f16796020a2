package dev.orrery.internal.result;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.orrery.internal.result.TraceRows.Row;
import dev.orrery.trace.Step;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the one piece of data that a client sends again. A verdict on totals names none, and what
 * was retried is then the likeliest to have been counted wrongly.
 */
final class RetriedRequest {
  /** What is asked this often is polled for, and not retried. */
  private static final int OFTEN = 6;

  private RetriedRequest() {}

  /**
   * The terms that name the data; none if nothing is retried, or if several things are.
   *
   * @param texts those of all rows, among which a term must be rare
   */
  static List<String> terms(CausalGraph graph, List<Row> requests, List<String> texts) {
    List<List<String>> retried =
        bySenderAndText(graph, requests).values().stream()
            .filter(RetriedRequest::isRetried)
            .map(same -> KeyTerms.rareNumbers(same.get(0).what, texts, graph.allNodes))
            .filter(numbers -> !numbers.isEmpty())
            .limit(OFTEN)
            .toList();
    return retried.isEmpty()
            || retried.stream().anyMatch(other -> Collections.disjoint(other, retried.get(0)))
        ? List.of()
        : retried.get(0);
  }

  private static Map<List<String>, List<Row>> bySenderAndText(
      CausalGraph graph, List<Row> requests) {
    return requests.stream()
        .filter(row -> graph.entries.get(row.at).step() instanceof Step.Deliver)
        .collect(
            groupingBy(
                row -> List.of(Steps.nodesOf(graph.entries.get(row.at).step()).get(0), row.what),
                LinkedHashMap::new,
                toList()));
  }

  /** What TCP repeats is no second request, though it may bring the first. */
  private static boolean isRetried(List<Row> same) {
    return same.size() < OFTEN && !same.stream().skip(1).allMatch(Row::isResent);
  }
}
