package dev.orrery.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.trace.EventLog;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.Words;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import dev.orrery.report.Report;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Write the HTML report of a trace or a history. It exits with 0 once it has.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A trace, or a history in any format that 'check history' reads.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--model",
      paramLabel = "M",
      description =
          "Check the operations against a model, as 'check history' does, and pick out a conflict.")
  @Nullable String model;

  @Mixin HistoryOptions history = new HistoryOptions();
  @Mixin CheckOptions options = new CheckOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    boolean classPath = !options.classPath.classpath.isEmpty();
    if (model == null && (history.initial != null || options.budget != null || classPath)) {
      throw new BadInputException("--initial, --budget and --classpath need a --model");
    } else if (model == null) {
      history.allowOnly("without a --model");
    }
    HistoryChecker checker = model == null ? null : HistoryChecker.of(model, history, options);
    if (output.directory != null) {
      output.prepare();
    }
    for (Path file : files) {
      try {
        report(file, checker);
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  private void report(Path file, @Nullable HistoryChecker checker) {
    Path folder = output.directory == null ? file.resolveSibling("") : output.directory;
    Trace trace = EventLog.isTrace(file) ? TraceFile.read(file) : null;
    if (trace != null && model == null && history.independent) {
      throw new BadInputException(file + ": --independent is for a history, and this is a trace");
    }
    OutputFiles.requireWritable(folder.toAbsolutePath());
    ObjectNode json = Json.object().put("file", file.toString());
    Report report;
    if (model != null && checker != null) {
      HistoryFile read = history.read(file);
      Result result = CheckHistoryCommand.judge(file, read, checker);
      json.put("verdict", Text.word(result.verdict())).put("property", result.property());
      report = CheckHistoryCommand.withEvidence(Report.of(result), file, read);
      report.replay(checkCommand(file, model));
    } else if (trace != null) {
      report = Report.of(trace).replay(Output.replayCommand(file, List.of()));
      Optional.ofNullable(trace.outcome().property()).ifPresent(name -> json.put("property", name));
    } else {
      report = Report.of(file.toString(), operationsIn(file));
    }
    String name =
        String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.(jsonl?|edn|log|txt)$", "");
    Path page;
    try {
      page = report.save(folder, output.directory == null ? name : Words.fileName(name));
    } catch (IOException e) {
      throw new BadInputException(
          "%s: its report cannot be written (%s); choose another --out"
              .formatted(file, OutputFiles.cause(e)),
          e);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
    output.out().println(output.json ? json.put("report", page.toString()) : "report  " + page);
  }

  private String checkCommand(Path file, String against) {
    List<String> words =
        new ArrayList<>(List.of("check", "history", file.toString(), "--model", against));
    words.addAll(history.replayOptions());
    words.addAll(options.classPath.replayOptions());
    return Output.command(words);
  }

  private History operationsIn(Path file) {
    History operations = history.read(file).history();
    if (operations.entries().isEmpty()) {
      throw new BadInputException(file + ": there is no step and no operation here to show");
    }
    return operations;
  }
}
