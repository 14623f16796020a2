package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.run.CrashSweep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --crash-sweep} of {@code simulate}, and those that go with it. */
final class CrashSweepOptions {
  @Option(
      names = "--crash-sweep",
      required = true,
      description = "Crash, and cut the power, at every crash point of one run.")
  boolean on;

  @Option(
      names = "--crash-node",
      paramLabel = "NODE",
      description = "A node to crash. Repeatable. By default, those that may restart.")
  List<String> nodes = new ArrayList<>();

  @Option(
      names = "--max-disks",
      paramLabel = "N",
      description = "The most disks to try after one power loss; 16 by default, 0 for none.")
  @Nullable Integer disks;

  @Option(
      names = "--recovery-points",
      paramLabel = "N",
      description = "How many crash points after a node's start count as recovery; 8 by default.")
  @Nullable Integer recoveryPoints;

  @Option(names = "--no-second-crash", description = "Do not crash again during the recovery.")
  boolean noSecondCrash;

  CrashSweep sweepOf(Subject subject) {
    if (noSecondCrash && recoveryPoints != null) {
      throw new BadInputException(
          "--recovery-points places the second crash, which --no-second-crash leaves out");
    }
    CrashSweep sweep = CrashSweep.of(subject).nodes(nodes);
    Optional.ofNullable(disks).ifPresent(sweep::disks);
    Optional.ofNullable(recoveryPoints).ifPresent(sweep::recoveryPoints);
    return noSecondCrash ? sweep.withoutSecondCrash() : sweep;
  }
}
