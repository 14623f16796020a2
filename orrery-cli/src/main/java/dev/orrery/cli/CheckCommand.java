package dev.orrery.cli;

import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Judge the evidence of a run, simulated or real.",
    subcommands = {
      CheckHistoryCommand.class,
      CheckTraceCommand.class,
      CheckCutCommand.class,
      CheckBundleCommand.class,
    })
final class CheckCommand {}
