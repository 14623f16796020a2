package dev.orrery.cli;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.values.Text;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Find, shrink and explain a real bug in MicroRaft 0.7.")
final class DemoCommand implements Callable<Integer> {
  private static final String SYSTEM = "microraft";
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Up to 16 hex digits. Fresh by default.")
  @Nullable String seed;

  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    Subject subject = Subject.of(SYSTEM, Catalog.find(SYSTEM));
    Simulation simulation = Simulation.of(subject.with("version", "0.7")).time(PATIENCE);
    Optional.ofNullable(seed).map(Seeds::parse).ifPresent(simulation::seed);
    String shown = Seeds.format(simulation.seed());
    output.prepare();
    output.narrate(
        "Running the released MicroRaft 0.7 jar under random faults, with seed "
            + shown
            + ".\n"
            + "The harness states what Raft promises, and knows nothing of any bug.\n");
    Result found = simulation.stopWhen(Interruption.signal()).onProgress(output::progress).run();
    output.save(found, SYSTEM + "-" + shown, List.of());
    Trace trace = found.trace();
    if (found.verdict() != Verdict.VIOLATED || trace == null) {
      return found.verdict() == Verdict.ERROR ? ExitStatus.ERROR : ExitStatus.INCONCLUSIVE;
    }
    output.narrate("\n" + explanation(found) + "\nNow the same faults on MicroRaft 0.9:\n");
    Result fixed = Replay.plan(subject.with("version", "0.9"), trace);
    output.print(fixed);
    return ExitStatus.of(fixed.verdict());
  }

  private static String explanation(Result found) {
    return "Run "
        + Text.count(found.figure("run"))
        + " broke the promise that "
        + found.property()
        + ".\n"
        + "Orrery then removed every fault that it could, which left "
        + Text.count(found.figure("shrunkFaults"), "fault")
        + ". docs/microraft.md tells each bug's story.";
  }
}
