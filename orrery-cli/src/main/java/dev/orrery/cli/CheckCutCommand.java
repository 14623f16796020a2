package dev.orrery.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.check.cut.Cuts;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.result.Figures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cut", description = "Check that the snapshots in a run's event logs are exact.")
final class CheckCutCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "DIR",
      description = "Folders that each hold the event logs of one run.")
  List<Path> directories = new ArrayList<>();

  @Option(
      names = "--killed",
      description = "Accept logs that stop short because their processes were killed.")
  boolean killed;

  @Option(
      names = "--show-order",
      paramLabel = "SNAPSHOT",
      description = "Add to --json the order of events that passes through this snapshot.")
  @Nullable String order;

  @Mixin ClassPathOption classPath = new ClassPathOption();

  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    if (order != null && !output.json && output.directory == null) {
      throw new BadInputException("--show-order adds to the JSON; give --json or --out as well");
    }
    classPath.load();
    output.prepare();
    Cuts strict = order == null ? Cuts.exact() : Cuts.exact().showingOrderOf(order);
    for (Path directory : directories) {
      try {
        check(killed ? strict.ofKilledProcesses() : strict, directory);
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  private void check(Cuts cuts, Path directory) {

    Result result =
        Findings.of(
            directory.toString(),
            "snapshots are exact",
            "",
            List.of(),
            () -> cuts.check(directory),
            CheckCutCommand::counts);
    Findings.print(output, result, report -> report.eventLogs(directory));
  }

  private static List<Figures> counts(Finding finding) {
    JsonNode detail = finding.detail();
    return detail != null && detail.has("whole")
        ? List.of(
            new CheckFigures.Snapshots(detail.path("events").asLong(), detail.path("whole").size()))
        : List.of();
  }
}
