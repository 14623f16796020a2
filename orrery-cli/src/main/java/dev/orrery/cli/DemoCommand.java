package dev.orrery.cli;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Find, shrink and explain a real bug in MicroRaft 0.7.")
final class DemoCommand implements Callable<Integer> {
  private static final String SYSTEM = "microraft";
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final int SEARCHES = 5;
  private static final int MOST_FAULTS = 6;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Up to 16 hex digits. Fresh by default.")
  @Nullable String seed;

  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    Subject subject =
        Subject.of(SYSTEM, Catalog.find(SYSTEM)).with("voters", "3").with("learners", "0");
    long first = seed == null ? Seeds.fresh() : Seeds.parse(seed);
    output.prepare();
    output.narrate(
        "Running three servers of MicroRaft 0.7, a released Raft library, under random faults.\n"
            + "The harness states what Raft promises, and knows nothing of any bug.");
    BooleanSupplier interrupted = Interruption.signal();
    for (int search = 1; ; search++) {
      long next = first + search - 1;
      output.narrate("Searching with seed " + Seeds.format(next) + ".\n");
      Result found =
          Simulation.of(subject.with("version", "0.7"))
              .seed(next)
              .time(PATIENCE)
              .stopWhen(interrupted)
              .onProgress(output::progress)
              .run();
      String stem = SYSTEM + "-" + Seeds.format(next);
      Trace trace = found.trace();
      if (found.verdict() != Verdict.VIOLATED || trace == null) {
        output.save(found, stem, List.of());
        return found.verdict() == Verdict.ERROR ? ExitStatus.ERROR : ExitStatus.INCONCLUSIVE;
      }
      Result fixed = Replay.plan(subject.with("version", "0.9"), trace);
      boolean plain = faultsLeft(found) <= MOST_FAULTS;
      boolean gone = fixed.verdict() == Verdict.PASSED;
      if ((plain && gone) || search == SEARCHES || interrupted.getAsBoolean()) {
        output.save(found, stem, List.of());
        output.narrate("\nThe same faults on MicroRaft 0.9:\n");
        output.print(fixed);
        return ExitStatus.of(fixed.verdict());
      }
      output.narrate(
          "That broke '"
              + found.property()
              + "', "
              + (gone ? "in a way that takes long to tell" : "and it breaks on 0.9 too")
              + ".\n"
              + "See microraft in examples/README.md for the known bugs. Looking for a plainer"
              + " one.");
    }
  }

  private static long faultsLeft(Result found) {
    return Outcome.of(found).find(SearchFigures.Shrunk.class).orElseThrow().shrunkFaults();
  }
}
