package dev.orrery.benchmarks;

import dev.orrery.Program;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.cases.threads.ThreadBugs;
import dev.orrery.run.Simulation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares the thread policies by the runs that each takes to the first failure of each program of
 * {@code thread-bugs}, from ten seeds. The figures do not depend on the machine.
 */
public final class ThreadPolicies {
  private static final int SEEDS = 10;
  private static final int MOST_RUNS = 1_000;
  private static final List<String> POLICIES = List.of("Random", "Pct", "Pos", "Delay");

  /** The runtime of hosts is not on the class path that this is compiled with. */
  private static final String RUNTIME = "dev.orrery.jvm.internal.runtime.";

  private ThreadPolicies() {}

  /** Prints a row for each program that is named, or for all: the median and the most runs. */
  public static void main(String[] arguments) throws Exception {
    Hosts.enter(ThreadPolicies.class, arguments);
    System.out.println(
        "| Program | Random | PCT | POS | Delay | Mixed |\n|---|---|---|---|---|---|");
    for (String name : arguments.length > 0 ? List.of(arguments) : ThreadBugs.names()) {
      Program mixed = ThreadBugs.program(name, false);
      Stream<Program> single =
          POLICIES.stream()
              .map(
                  policy ->
                      mixed.property(
                          "orrery.internal.schedulingPolicy", RUNTIME + policy + "Policy"));
      System.out.println(
          Stream.concat(single, Stream.of(mixed))
              .map(ThreadPolicies::runs)
              .collect(Collectors.joining(" | ", "| " + name + " | ", " |")));
    }
    System.exit(0);
  }

  private static String runs(Program program) {
    Subject subject = Subject.of("thread-bugs", world -> world.host("app", program));
    List<Long> runs =
        IntStream.rangeClosed(1, SEEDS)
            .mapToObj(
                seed ->
                    Simulation.of(subject)
                        .seed(seed)
                        .runs(MOST_RUNS)
                        .workers(1)
                        .withoutShrinking()
                        .run())
            .filter(result -> result.verdict() == Verdict.VIOLATED)
            .map(result -> result.figure("run"))
            .sorted()
            .toList();
    return runs.size() < SEEDS
        ? "missed by " + (SEEDS - runs.size())
        : runs.get(SEEDS / 2) + " / " + runs.getLast();
  }
}
