package dev.orrery.benchmarks;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Simulation;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Measures the random search: how many runs it takes to find a bug from each of ten seeds, and how
 * far the counterexample shrinks. Neither depends on the machine.
 *
 * <p>Usage: {@code RunsToFind [SYSTEM [KEY=VALUE]...]}, by default one of Raft's shallow bugs.
 */
public final class RunsToFind {
  private static final int SEEDS = 10;
  private static final long MOST_RUNS = 25_000;

  private RunsToFind() {}

  /** Prints each seed's verdict as progress, and then the table. */
  public static void main(String[] args) {
    List<String> words = args.length > 0 ? List.of(args) : List.of("raft", "bug=old-term-commit");
    if (words.stream().skip(1).anyMatch(setting -> !setting.contains("="))) {
      System.err.println("usage: RunsToFind [SYSTEM [KEY=VALUE]...]");
      System.exit(2);
    }
    Subject subject = subject(words);
    List<Result> found =
        LongStream.rangeClosed(1, SEEDS)
            .mapToObj(seed -> search(subject, seed))
            .filter(result -> result.verdict() == Verdict.VIOLATED)
            .toList();
    double slowest =
        found.stream().mapToDouble(r -> r.figures().path("seconds").asDouble()).max().orElse(0);
    String name = String.join(" ", words);
    Rows.print(
        name, "9 seeds of 10 in 60 s", "%d seeds, the slowest in %.1f s", found.size(), slowest);
    if (!found.isEmpty()) {
      printSpread(name + ", runs", "", found.stream().map(r -> r.figure("runs")));
      printSpread(
          name + ", steps after shrinking", "60", found.stream().map(r -> r.figure("steps")));
    }
  }

  private static Subject subject(List<String> words) {
    Subject subject = Subject.of(words.getFirst(), Catalog.find(words.getFirst()));
    for (String setting : words.subList(1, words.size())) {
      String[] parts = setting.split("=", 2);
      subject = subject.with(parts[0], parts[1]);
    }
    return subject;
  }

  private static Result search(Subject subject, long seed) {
    Result result = Simulation.of(subject).seed(seed).runs(MOST_RUNS).run();
    System.err.println(result.text().lines().findFirst().orElseThrow());
    return result;
  }

  private static void printSpread(String what, String target, Stream<Long> values) {
    List<Long> sorted = values.sorted().toList();
    long median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    Rows.print(what, target, "median %,d, most %,d", median, sorted.getLast());
  }
}
