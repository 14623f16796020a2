package dev.orrery.cli;

import dev.orrery.suites.evaluate.Bundles;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Judge a candidate's bundle against a baseline's, by a sign test.")
final class CompareCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "CANDIDATE",
      description = "The --out folder of one evaluation.")
  Path candidate = Path.of("");

  @Parameters(index = "1", paramLabel = "BASELINE", description = "That of another.")
  Path baseline = Path.of("");

  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    output.savesNothing();
    output.print(Bundles.compare(candidate, baseline));
    return output.status();
  }
}
