package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.check.trace.EventLog;
import dev.orrery.check.trace.SpecCatalog;
import dev.orrery.check.trace.TraceValidation;
import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.util.values.Text;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trace", description = "Check that a spec explains what an implementation logged.")
final class CheckTraceCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Traces, each checked by itself, or the event logs of one run, which are merged.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--spec",
      required = true,
      paramLabel = "NAME",
      description = "A spec from 'orrery list', or a class that is a Supplier<TraceValidation<?>>.")
  String spec = "";

  @Mixin CheckOptions options = new CheckOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    boolean bundled = SpecCatalog.all().stream().anyMatch(item -> item.name().equals(spec));
    options.loadClassesUnless(bundled, "the spec " + spec);
    TraceValidation<?> validation = options.budget == null ? find() : find().budget(options.budget);
    output.prepare();
    List<Path> logs = new ArrayList<>();
    for (Path file : files) {
      if (EventLog.isTrace(file)) {
        check(List.of(file), validation);
      } else {
        logs.add(file);
      }
    }
    if (!logs.isEmpty()) {
      check(logs, validation);
    }
    return output.status();
  }

  private TraceValidation<?> find() {
    List<SpecCatalog.Item> items = SpecCatalog.all();
    for (SpecCatalog.Item item : items) {
      if (item.name().equals(spec)) {
        return item.validation();
      }
    }
    return CheckOptions.supplied(
        spec, TraceValidation.class, "spec", items.stream().map(SpecCatalog.Item::name).toList());
  }

  private void check(List<Path> run, TraceValidation<?> validation) {
    try {
      EventLog log = EventLog.read(run);
      String name = run.stream().map(Path::toString).collect(Collectors.joining(" "));

      Result result =
          Findings.of(
              name,
              "follows the spec " + spec,
              Text.count(log.size(), "event") + " against " + spec,
              List.of(new CheckFigures.Validated(spec, log.size())),
              () -> validation.check(log),
              finding -> List.of());
      Path first = run.get(0);
      Findings.print(
          output,
          result,
          report -> EventLog.isTrace(first) ? report.trace(TraceFile.read(first)) : report);
    } catch (BadInputException e) {
      output.reject(e);
    }
  }
}
