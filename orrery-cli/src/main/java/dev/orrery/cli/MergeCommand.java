package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.run.Shards;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    description = "Join the --out folders of a campaign's shards into the result of one run.")
final class MergeCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "DIR",
      arity = "1..*",
      description = "A shard's --out folder, or the .campaign file in it.")
  List<Path> folders = new ArrayList<>();

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    if (!system.parameters().isEmpty()) {
      throw new BadInputException("merge takes its parameters from the shards, and no --set");
    }
    system.classPath.load();
    output.prepare();
    for (Result result : Shards.merge(folders, output::remark)) {
      String name =
          Outcome.of(result)
              .find(Figures.SystemName.class)
              .map(Figures.SystemName::system)
              .orElse("");
      output.save(result, Results.stem(name, result), system.classPath.replayOptions());
    }
    return output.status();
  }
}
