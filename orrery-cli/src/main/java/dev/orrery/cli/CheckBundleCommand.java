package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.suites.evaluate.Bundles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "bundle",
    description = "Check a bundle's files, and derive its verdicts again from its evidence.")
final class CheckBundleCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "DIR",
      arity = "1..*",
      description = "The --out folder of an evaluation.")
  List<Path> directories = new ArrayList<>();

  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    output.savesNothing();
    for (Path directory : directories) {
      try {
        output.print(Bundles.check(directory));
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }
}
