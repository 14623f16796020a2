package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.report.Report;
import dev.orrery.run.Replay;
import dev.orrery.run.Transcript;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Take a trace's steps again. The trace names its system and parameters.")
final class ReplayCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TRACE", description = "A trace file.")
  Path file = Path.of("");

  @Option(
      names = "--lenient",
      description = "Skip steps that are no longer possible, and finish under a fair schedule.")
  boolean lenient;

  @Option(
      names = "--plan",
      description = "Run the same faults and actions, whatever steps they now lead to.")
  boolean plan;

  @Option(names = "--show", description = "Print every step.")
  boolean show;

  @Option(
      names = "--disks",
      paramLabel = "DIR",
      description = "Copy the disks, as they are at the end, into a new folder.")
  @Nullable Path disks;

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    if ((lenient && plan) || (disks != null && (lenient || plan))) {
      throw new BadInputException("choose one of --lenient, --plan and --disks");
    }
    Trace trace = TraceFile.read(file);
    Subject subject = system.subject(trace.header().system());
    output.prepare();
    Result replayed =
        plan
            ? Replay.plan(subject, trace)
            : lenient
                ? Replay.lenient(subject, trace)
                : disks != null
                    ? Replay.dumpingDisks(subject, trace, disks)
                    : Replay.strict(subject, trace);
    Result result = Outcome.of(replayed).with(new Figures.File(file.toString()));
    Trace taken = result.trace();
    if (show && taken != null) {
      output.narrate(Transcript.of(taken));
    }

    String stem = subject.name() + "-replayed-" + result.hash();
    if (output.directory == null && result.hash().equals(trace.outcome().hash())) {
      Report report = Report.of(result).replay(output.sameCommand(result));
      output.print(
          result, report, output.file(stem, ".html"), Map.of("trace", file.toString()), List.of());
    } else {
      output.save(result, stem, system.classPath.replayOptions());
    }
    return output.status();
  }
}
