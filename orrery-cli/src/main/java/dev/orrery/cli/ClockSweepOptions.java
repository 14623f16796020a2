package dev.orrery.cli;

import dev.orrery.Subject;
import dev.orrery.run.ClockSweep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --clock-sweep} of {@code simulate}, and those that go with it. */
final class ClockSweepOptions {
  @Option(
      names = "--clock-sweep",
      required = true,
      description =
          "Step a wall clock before each of its reads in one run, and measure the margins.")
  boolean on;

  @Option(
      names = "--clock-node",
      paramLabel = "NODE",
      description = "A node whose clocks to change. Repeatable. By default all.")
  List<String> nodes = new ArrayList<>();

  @Option(
      names = "--tolerate",
      paramLabel = "2s",
      description =
          "The largest step to survive; by default what the system allows, or else every step.")
  @Nullable Duration tolerate;

  ClockSweep sweepOf(Subject subject) {
    ClockSweep sweep = ClockSweep.of(subject).nodes(nodes);
    Optional.ofNullable(tolerate).ifPresent(sweep::tolerating);
    return sweep;
  }
}
